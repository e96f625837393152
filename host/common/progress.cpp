#include "host/common/progress.hpp"

#include <fmt/format.h>

#include "inandout/error.hpp"

namespace inandout {
namespace {

constexpr double seconds_between_polls = 0.02;

thread_local ProgressScope* innermost = nullptr;

}  // namespace

void Progress::poll(std::string_view stage, double share) const {
  if (control_.on_progress) control_.on_progress(stage, share);
  if (control_.should_stop && control_.should_stop()) throw Interrupted();
  if (seconds_left() < 0) throw NotConverged(fmt::format("the time limit ran out while {}", stage));
}

void Progress::warn(std::string_view text) const {
  if (control_.on_warning) control_.on_warning(text);
}

ProgressScope::ProgressScope(const Progress& progress, std::string_view name)
    : progress_(progress), name_(name), outer_(innermost) {
  progress.poll(name);
  innermost = this;
}

ProgressScope::~ProgressScope() { innermost = outer_; }

void ProgressScope::poll() {
  if (innermost == nullptr || innermost->since_poll_.seconds() < seconds_between_polls) return;
  innermost->since_poll_.lap();
  innermost->progress_.poll(innermost->name_, innermost->share_);
}

}  // namespace inandout
