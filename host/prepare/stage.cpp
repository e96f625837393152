#include "host/prepare/stage.hpp"

namespace inandout::prepare {
namespace {

constexpr double seconds_between_polls = 0.02;

thread_local Stage* innermost = nullptr;

}  // namespace

Stage::Stage(const Watch& watch, std::string_view name) : watch_(watch), name_(name), outer_(innermost) {
  watch.poll(name);
  innermost = this;
}

Stage::~Stage() { innermost = outer_; }

void Stage::poll() {
  if (innermost == nullptr || innermost->since_poll_.seconds() < seconds_between_polls) return;
  innermost->since_poll_.lap();
  innermost->watch_.poll(innermost->name_, innermost->share_);
}

}  // namespace inandout::prepare
