#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "inandout/error.hpp"
#include "inandout/files.hpp"

namespace inandout::test {

using testing::HasSubstr;

/// A folder that is removed with all it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;
  std::filesystem::path write_gzipped(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  std::ptrdiff_t file_count() const;

 private:
  std::filesystem::path path_;
};

/// Such as "max | x [0, 1] *2, y | 1 x -2 y [-inf, 4]": the sense, the variables with any bounds and
/// objective coefficients, then the constraints.
std::string describe(const Polytope& polytope);

Polytope read_text(std::string_view name, std::string_view text, const ReadOptions& options = {});

/// The message of the `InputError` that `work` throws, or a note that it threw none.
std::string refusal(const std::function<void()>& work);
std::string refusal(std::string_view name, std::string_view text);

/// The text with every `from` made `to`. The test fails if there is none.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// One change that spoils a good file, and what the message must then say.
struct Fault {
  std::string_view from, to, message;
};

void expect_refusals(std::string_view name, std::string_view text, std::initializer_list<Fault> faults);

}  // namespace inandout::test
