#pragma once

#include "host/cli/checkpoint_folder.hpp"

namespace inandout::cli {

/// One body's part in a checkpoint, from reading it to its result.
class BodyCheckpoint final : public Checkpoints {
 public:
  /// Reads the command's body number `index`, and refuses a checkpoint that has another in its place.
  BodyCheckpoint(CheckpointFolder& folder, const Arguments& arguments, std::size_t index,
                 const Control& control, Seconds& seconds);

  /// What an earlier attempt gave to `finish`, if it got that far. There is then nothing to start.
  std::optional<std::string> result() const;
  /// The checkpoint's prepared body, or else the input, newly prepared. Also points the options at this
  /// checkpoint, and gives them the body's seed.
  Body start(RunOptions& options, const Control& control);
  void finish(std::string result) { update(true, std::move(result)); }

  std::string restored() override { return saved_ ? std::move(saved_->state) : ""; }
  bool due() override;
  void save(const std::string& state) override { update(false, state); }

 private:
  void update(bool finished, std::string state);

  CheckpointFolder& folder_;
  const BodyArguments& arguments_;
  std::size_t index_;
  Seconds& seconds_;
  Stopwatch clock_;
  Input input_;
  std::uint32_t polytope_;
  std::optional<CheckpointFolder::Entry> saved_;
  Body body_{nullptr};
};

}  // namespace inandout::cli
