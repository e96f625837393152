// Page-locked host memory. A GPU copies to it several times faster, but the system cannot swap it out.
#pragma once

#include <cstddef>
#include <memory>

namespace inandout::cuda {

/// For the whole process.
inline constexpr std::size_t pinning_budget = std::size_t{1} << 30;

std::size_t pinned_bytes();

/// Locks the memory for the current GPU, for as long as the result lives. That is null where the budget or
/// the system refuses, and the memory then serves as it is.
std::shared_ptr<void> try_to_pin(void* memory, std::size_t bytes);

}  // namespace inandout::cuda
