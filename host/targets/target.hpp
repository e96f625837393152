#pragma once

#include <string>
#include <string_view>

#include "host/prepare/prepared.hpp"

// What the host asks of a target of any kind. `shape_target` is declared beside the frame that it returns.
namespace inandout {

std::string_view name_of(const Target& target);
bool is_uniform(const Target& target);
/// Whether the density integrates to 1 over all of space, so that its integral on a body is a probability.
bool is_normalised(const Target& target);
/// Whether a sparse body can stay so under it.
bool suits_sparse(const Target& target);
/// The target's parameters, by which a checkpoint knows it.
std::string bytes_of(const Target& target);

}  // namespace inandout
