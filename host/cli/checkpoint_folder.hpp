#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "host/cli/arguments.hpp"
#include "host/cli/checksums.hpp"
#include "host/cli/stated_target.hpp"
#include "host/formats/atomic_file.hpp"

namespace inandout::cli {

/// All that decides a command's result, but for the contents of its bodies.
Json identity_of(const Arguments& arguments, const StatedTarget& target);

/// Keeps a long command's checkpoint in a folder: the `state` of its bodies, each prepared as `body-N`, and
/// the `rows` so far. A command that ends before the first is due leaves nothing behind. Bodies may run on
/// different threads.
class CheckpointFolder {
 public:
  /// How far one body has got.
  struct Entry {
    std::uint32_t polytope = 0;  ///< the input's checksum
    bool finished = false;
    std::string state;  ///< the run's, or once finished its result
  };

  /// `rows` is the command's output, or null. Refuses a checkpoint that is damaged, that is for other
  /// options, or that would be lost because --resume was not given.
  CheckpointFolder(std::filesystem::path folder, const Arguments& arguments, const StatedTarget& target,
                   formats::AtomicFile* rows, Console& console);
  ~CheckpointFolder();

  /// False also for a damaged checkpoint, which is for its owner to refuse.
  static bool is_for_other_options(const std::filesystem::path& folder, const Json& identity);

  /// The one given, else the checkpoint's, else a new one.
  std::uint64_t seed() const { return identity_["--seed"]; }
  /// The seconds between checkpoints.
  double interval() const { return interval_; }

  /// The entry of the command's body number `index`, if it has one. Refuses that of another polytope.
  std::optional<Entry> find(std::size_t index, std::uint32_t polytope);
  /// The prepared body of an unfinished entry.
  Body load_body(std::size_t index) const { return Body::load(body_path(index)); }
  /// Takes a body's new entry, and writes the checkpoint if that is due. The rows must be at rest.
  void update(std::size_t index, Entry entry, const Body& body);
  /// Call it often: it checks the new rows while they are still in memory.
  void follow_rows();

  /// Writes the latest entries, if there is a checkpoint already.
  void flush();
  /// Call it once the result is safe.
  void remove();

 private:
  std::filesystem::path body_path(std::size_t index) const;
  void load();
  void load_rows(const FileChecksum& saved);
  void check_rows(std::uint64_t limit = UINT64_MAX);
  void write();
  void attempt(const std::function<void()>& saving);
  [[noreturn]] void refuse(const std::string& cause);

  std::filesystem::path folder_;
  const Arguments& arguments_;
  formats::AtomicFile* rows_;
  Console& console_;
  Json identity_;
  std::map<std::size_t, Entry> entries_;
  FileChecksum kept_rows_;
  bool exists_ = false;
  bool refused_ = false;
  Stopwatch clock_;
  std::atomic<double> interval_;
  std::mutex mutex_;
};

}  // namespace inandout::cli
