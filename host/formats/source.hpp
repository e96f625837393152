#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/common/progress.hpp"

namespace inandout::formats {

/// The deepest nesting of XML or JSON, far above that of any model; deeper input can exhaust the stack.
inline constexpr int max_nesting = 200;

/// The text of an input file, and the errors that point into it.
class Source {
 public:
  /// Drops a byte-order mark and makes every line end in "\n". Refuses anything but text.
  Source(std::string name, std::string bytes);
  /// For a binary file, which has errors but no text.
  explicit Source(std::string name) : name_(std::move(name)) {}

  /// Counts a word or line, and polls the thread's `ProgressScope` every so often.
  void tick() const { ProgressScope::poll_at(ticks_++); }

  const std::string& text() const { return text_; }
  /// The line that holds the byte at `offset`, counted from the start each time.
  std::size_t line_at(std::size_t offset) const;

  [[noreturn]] void fail(std::string_view cause) const;
  /// A `line` of 0 means that the place is unknown.
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;

  /// Refuses a polytope that is past the limits on size.
  void check_size(std::size_t variables, std::size_t constraints, std::size_t line = 0) const;
  void check_nesting(int depth, std::size_t offset) const;

 private:
  std::string name_;
  std::string text_;
  mutable std::size_t ticks_ = 0;
};

}  // namespace inandout::formats
