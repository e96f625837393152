#pragma once

#include <array>
#include <string_view>
#include <utility>

/// Each walk, with the name used on the command line and in reports. Checkpoints store a walk's place in the
/// list, so a new one goes last.
#define INANDOUT_FOR_EACH_WALK(X) \
  X(in_and_out, "in-and-out")     \
  X(billiard, "billiard")         \
  X(coordinate, "coordinate")     \
  X(hit_and_run, "hit-and-run")   \
  X(ball, "ball")                 \
  X(speedy, "speedy")

namespace inandout {

#define INANDOUT_VALUE(walk, name) walk,
enum class Walk { automatic, INANDOUT_FOR_EACH_WALK(INANDOUT_VALUE) };
#undef INANDOUT_VALUE

#define INANDOUT_NAME(walk, name) std::pair<std::string_view, Walk>{name, Walk::walk},
inline constexpr std::array walk_names{INANDOUT_NAME(automatic, "auto")
                                           INANDOUT_FOR_EACH_WALK(INANDOUT_NAME)};
#undef INANDOUT_NAME

constexpr std::string_view name_of(Walk walk) { return walk_names[static_cast<int>(walk)].first; }

}  // namespace inandout
