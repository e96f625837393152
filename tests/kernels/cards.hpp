// Made-up cards, like those of each class.
#pragma once

#include <array>

#include "kernels/card.hpp"

namespace inandout::testing {

inline constexpr Card gaming_card{89, 128, 2.5e9, 64, 1e12};
inline constexpr Card laptop_card{75, 14, 1.4e9, 32, 1.3e11};
/// Its driver reports nothing but the capability.
inline constexpr Card silent_card{86};

inline constexpr std::array cards{h100, gaming_card, laptop_card, silent_card};

}  // namespace inandout::testing
