#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace inandout {

enum class Walk { automatic, in_and_out, billiard, coordinate, hit_and_run, ball, speedy };

/// The names used on the command line and in reports.
inline constexpr std::array<std::pair<std::string_view, Walk>, 7> walk_names{{
    {"auto", Walk::automatic},
    {"in-and-out", Walk::in_and_out},
    {"billiard", Walk::billiard},
    {"coordinate", Walk::coordinate},
    {"hit-and-run", Walk::hit_and_run},
    {"ball", Walk::ball},
    {"speedy", Walk::speedy},
}};

constexpr std::string_view name_of(Walk walk) { return walk_names[static_cast<int>(walk)].first; }

}  // namespace inandout
