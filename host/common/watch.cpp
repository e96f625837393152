#include "host/common/watch.hpp"

#include <fmt/format.h>

#include "inandout/error.hpp"

namespace inandout {

void Watch::poll(std::string_view stage, double share) const {
  if (control_.on_progress) control_.on_progress(stage, share);
  if (control_.should_stop && control_.should_stop()) throw Interrupted();
  if (seconds_left() < 0) throw NotConverged(fmt::format("the time limit ran out while {}", stage));
}

void Watch::warn(std::string_view text) const {
  if (control_.on_warning) control_.on_warning(text);
}

}  // namespace inandout
