#pragma once

#include <string>

namespace inandout::certify {

constexpr double day = 86400;

/// In the unit that suits it, from seconds to days.
std::string describe_time(double seconds);

}  // namespace inandout::certify
