#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace inandout {

/// How a volume estimate gets from a law whose integral is known to the body's own.
enum class Schedule {
  gaussian,     ///< exp(-a |z|^2 / 2), with a falling to 0
  balls,        ///< the body cut by a growing ball
  exponential,  ///< exp(-a t) on the body lifted into the cone max |z_j| <= t, with a falling to 0
};

inline constexpr std::array<std::pair<std::string_view, Schedule>, 3> schedule_names{{
    {"gaussian", Schedule::gaussian},
    {"balls", Schedule::balls},
    {"exponential", Schedule::exponential},
}};

constexpr std::string_view name_of(Schedule schedule) {
  return schedule_names[static_cast<int>(schedule)].first;
}

}  // namespace inandout
