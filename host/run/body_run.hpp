#pragma once

#include "host/run/checkpoint_folder.hpp"
#include "host/run/loading.hpp"

namespace inandout::run {

/// One body's part in a run and in its checkpoint, from reading it to its result.
class BodyRun final : public Checkpoints {
 public:
  /// Reads the run's body number `index`, and refuses a checkpoint that has another in its place.
  BodyRun(CheckpointFolder& folder, const BodySource& source, std::size_t index, RunOptions& options);

  /// What an earlier attempt gave to `finish`, if it got that far. There is then nothing to start.
  std::optional<std::string> result() const;
  /// The checkpoint's prepared body, or else the input, newly prepared. The options then have the body's
  /// target and seed, this checkpoint, and the time that is left.
  Body start();
  void finish(std::string result) { update(true, std::move(result)); }
  const Loading& loading() const { return loading_; }

  std::string restored() override { return saved_ ? std::move(saved_->state) : ""; }
  bool due() override;
  void save(const std::string& state) override { update(false, state); }
  void planned() override;

 private:
  void update(bool finished, std::string state);

  CheckpointFolder& folder_;
  std::size_t index_;
  RunOptions& options_;
  Stopwatch clock_;
  Loading loading_;
  std::uint32_t input_ = 0;
  std::optional<CheckpointFolder::Entry> saved_;
  Body body_{nullptr};
  bool kept_dense_form_ = false;
};

bool has_oracle(const BodySource& source);

}  // namespace inandout::run
