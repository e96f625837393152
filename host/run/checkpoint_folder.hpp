#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "host/common/progress.hpp"
#include "host/formats/atomic_file.hpp"
#include "host/run/checksums.hpp"
#include "host/run/identity.hpp"

namespace inandout::run {

/// Keeps a long run's checkpoint in a folder: the `state` of its bodies, each prepared as `body-N`, and the
/// `rows` so far. A run that ends before the first is due leaves nothing behind. Bodies may run on different
/// threads.
class CheckpointFolder {
 public:
  /// How far one body has got.
  struct Entry {
    std::uint32_t input = 0;  ///< a checksum
    bool finished = false;
    std::string state;  ///< the run's, or once finished its result
  };

  /// With an empty `folder` it keeps nothing. `rows` is the file that will become `output`. Refuses a
  /// checkpoint that is damaged, that is for other options, or that would be lost as it is not to be resumed.
  CheckpointFolder(std::filesystem::path folder, const CheckpointOptions& options, Json identity,
                   Control control, formats::AtomicFile* rows = nullptr, std::filesystem::path output = {});
  ~CheckpointFolder();

  /// False also for a damaged checkpoint, which is for its owner to refuse.
  static bool is_for_other_options(const std::filesystem::path& folder, const Json& identity);
  /// Whether a checkpoint has a file of this name, or a kill left it as the hidden helper of one.
  static bool is_own_file(std::string name);

  bool in_use() const { return !folder_.empty(); }
  const Json& identity() const { return identity_; }
  /// The one given, else the checkpoint's, else a new one.
  std::uint64_t seed() const { return identity_["--seed"]; }
  /// The seconds between checkpoints.
  double interval() const { return interval_; }

  /// The entry of the run's body number `index`, if it has one. Refuses that of another input.
  std::optional<Entry> find(std::size_t index, std::uint32_t input);
  /// Where the prepared body of an unfinished entry is.
  std::filesystem::path body_path(std::size_t index) const;
  /// Takes a body's new entry, and writes the checkpoint if that is due. The rows must be at rest.
  /// `control` is that of the body's thread.
  void update(std::size_t index, Entry entry, const Body& body, bool body_has_grown, const Control& control);
  /// Call it often: it checks the new rows while they are still in memory.
  void follow_rows();

  /// Writes the latest entries, if there is a checkpoint already.
  void flush();
  /// Call it once the result is safe.
  void remove();

 private:
  void load();
  void load_rows(const FileChecksum& saved);
  void check_rows(std::uint64_t limit = UINT64_MAX);
  void write();
  void attempt(const Control& control, const std::function<void()>& saving);
  [[noreturn]] void refuse(const std::string& cause);

  std::filesystem::path folder_;
  CheckpointOptions options_;
  Json identity_;
  Control control_;
  formats::AtomicFile* rows_;
  std::filesystem::path output_;
  std::map<std::size_t, Entry> entries_;
  FileChecksum kept_rows_;
  bool exists_ = false;
  bool refused_ = false;
  Stopwatch clock_;
  std::atomic<double> interval_;
  std::mutex mutex_;
};

}  // namespace inandout::run
