#pragma once

#include "kernels/batch.hpp"

namespace inandout {

/// Makes part `index` of a split batch.
using PartMaker = std::function<std::unique_ptr<Batch>(const BatchSpec& spec, int index)>;

/// Shares the chains evenly among parts on devices of one kind. The result does not depend on their number.
/// Part 0 is started last, so it may be one that works on the calling thread.
std::unique_ptr<Batch> make_split_batch(const Problem& problem, const BatchSpec& spec, int parts,
                                        const PartMaker& make_part, std::string device_suffix);

}  // namespace inandout
