#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "host/common/progress.hpp"

namespace inandout::formats {

inline constexpr std::size_t max_unpacked_bytes = std::size_t{512} << 20;

/// Large enough to hide the cost of a call, and small enough to poll often.
inline constexpr std::size_t chunk_size = std::size_t{1} << 16;

/// Told how many bytes a file has reached; it throws if they are too many.
using SizeCheck = std::function<void(std::size_t)>;

SizeCheck at_most(std::size_t max_bytes, const std::filesystem::path& path);

[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::string_view cause);

/// Owns an open file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  void close();

 private:
  int number_;
};

/// All that a file or pipe gives. It polls the thread's `ProgressScope`, also while a pipe is silent.
std::string read_bytes(const std::filesystem::path& path, const SizeCheck& check);
std::string read_bytes(const Descriptor& file, const std::filesystem::path& path, const SizeCheck& check);

/// Writes at `offset`, or else at the descriptor's position. On failure it gives false, and `errno` the
/// cause.
bool write_all(int descriptor, std::string_view bytes, std::optional<std::uint64_t> offset = std::nullopt);

}  // namespace inandout::formats
