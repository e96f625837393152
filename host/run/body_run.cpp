#include "host/run/body_run.hpp"

#include "host/prepare/prepared.hpp"
#include "inandout/error.hpp"

namespace inandout::run {
namespace {

bool has_dense_form(const Body& body) { return body.prepared().dense->finished() != nullptr; }

}  // namespace

bool has_oracle(const BodySource& source) {
  return source.prepared && source.prepared->prepared().frame.oracle;
}

BodyRun::BodyRun(CheckpointFolder& folder, const BodySource& source, std::size_t index, RunOptions& options)
    : folder_(folder), index_(index), options_(options), loading_(source, options.control) {
  if (source.target) options.target = source.target(loading_.polytope());
  if (!folder.in_use()) return;
  if (has_oracle(source))
    throw InputError("a body given by an oracle cannot be saved, so its run cannot have a checkpoint");
  input_ = checksum(loading_.polytope());
  // What the run's identity does not say of this body counts as part of it.
  if (const Json own = settings_of(source, options.target); find_difference(own, folder.identity()))
    input_ = checksum(own.dump(), input_);
  saved_ = folder.find(index, input_);
}

std::optional<std::string> BodyRun::result() const {
  return saved_ && saved_->finished ? std::optional(saved_->state) : std::nullopt;
}

Body BodyRun::start() {
  body_ = loading_.prepare(saved_ ? folder_.body_path(index_) : "");
  // Bodies that shared their random numbers would share their errors.
  options_.seed = folder_.seed() + index_;
  options_.checkpoints = this;
  options_.control = loading_.control();
  kept_dense_form_ = has_dense_form(body_);
  // A long preparation is worth keeping by itself.
  if (!saved_ && due()) save({});
  return body_;
}

void BodyRun::planned() {
  if (!kept_dense_form_ && has_dense_form(body_) && due()) save({});
}

bool BodyRun::due() {
  folder_.follow_rows();
  return clock_.seconds() >= folder_.interval();
}

void BodyRun::update(bool finished, std::string state) {
  const bool kept = std::exchange(kept_dense_form_, has_dense_form(body_));
  folder_.update(index_, {input_, finished, std::move(state)}, body_, kept != kept_dense_form_,
                 options_.control);
  clock_.lap();
}

}  // namespace inandout::run
