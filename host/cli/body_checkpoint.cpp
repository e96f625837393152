#include "host/cli/body_checkpoint.hpp"

namespace inandout::cli {

BodyCheckpoint::BodyCheckpoint(CheckpointFolder& folder, const Arguments& arguments, std::size_t index,
                               const Control& control, Seconds& seconds)
    : folder_(folder),
      arguments_(arguments.body),
      index_(index),
      seconds_(seconds),
      input_(read_input(arguments.paths[index], arguments.body, control, seconds)),
      polytope_(checksum(input_.polytope)),
      saved_(folder.find(index, polytope_)) {}

std::optional<std::string> BodyCheckpoint::result() const {
  return saved_ && saved_->finished ? std::optional(saved_->state) : std::nullopt;
}

Body BodyCheckpoint::start(RunOptions& options, const Control& control) {
  if (saved_) {
    const Stopwatch clock;
    input_.prepared = folder_.load_body(index_);
    seconds_.read += clock.seconds();
  }
  body_ = prepare_input(std::move(input_), arguments_, control, seconds_);
  // Bodies that shared their random numbers would share their errors.
  options.seed = folder_.seed() + index_;
  options.checkpoints = this;
  // A long preparation is worth keeping by itself.
  if (!saved_ && due()) save({});
  return body_;
}

bool BodyCheckpoint::due() {
  folder_.follow_rows();
  return clock_.seconds() >= folder_.interval();
}

void BodyCheckpoint::update(bool finished, std::string state) {
  folder_.update(index_, {polytope_, finished, std::move(state)}, body_);
  clock_.lap();
}

}  // namespace inandout::cli
