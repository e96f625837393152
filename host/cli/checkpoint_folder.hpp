#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "host/cli/arguments.hpp"
#include "host/formats/atomic_file.hpp"

namespace inandout::cli {

/// Keeps a long run's checkpoint in a folder: the prepared `body`, the `state`, and the `rows` so far.
/// A run that ends before the first is due leaves nothing behind.
class CheckpointFolder final : public Checkpoints {
 public:
  /// `rows` is the run's output, or null. Refuses a checkpoint that is damaged, that is for other options,
  /// or that would be lost because --resume was not given.
  CheckpointFolder(std::filesystem::path folder, const Arguments& arguments, const Target& target,
                   formats::AtomicFile* rows, Console& console);
  ~CheckpointFolder() override;

  /// The checkpoint's body, once it is known to be the input's; otherwise the input, newly prepared.
  /// Also points the options at this checkpoint, and gives them its seed.
  Body start(RunOptions& options, Seconds& seconds);
  /// Call it once the result is safe.
  void remove();

  std::string restored() override { return std::move(state_); }
  bool due() override { return clock_.seconds() >= interval_; }
  void save(const std::string& state) override;

 private:
  void load();
  void write(const std::string& state);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path folder_;
  const Arguments& arguments_;
  formats::AtomicFile* rows_;
  Console& console_;
  Json identity_;  ///< everything that decides the result
  std::optional<Json> saved_identity_;
  std::optional<Body> body_;
  std::string state_;
  std::uint64_t kept_bytes_ = 0;
  bool exists_ = false;
  Stopwatch clock_;
  double interval_;
};

}  // namespace inandout::cli
