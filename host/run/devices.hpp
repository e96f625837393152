// Puts chains on the devices of a placement. Their number never changes a result.
#pragma once

#include "host/plan/placement.hpp"
#include "kernels/batch.hpp"
#include "kernels/walks/certified/walker.hpp"

namespace inandout {

/// Also shares the chains with any serving ranks.
std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, const Placement& placement);

std::unique_ptr<CertifiedWalker> make_certified_walker(const Problem& problem, const Placement& placement);

/// Makes part `index` of a split batch.
using PartMaker = std::function<std::unique_ptr<Batch>(const BatchSpec& spec, int index)>;

/// For parts on devices of one kind. Part 0 is started last, so it may be one that works on the calling
/// thread.
std::unique_ptr<Batch> make_split_batch(const Problem& problem, const BatchSpec& spec, int parts,
                                        const PartMaker& make_part, std::string device_suffix);

struct Share {
  std::size_t first;
  std::size_t count;
};

/// Deals the chains out evenly, to as many of the parts as get a whole group.
std::vector<Share> share_chains(std::size_t chains, std::size_t parts);

}  // namespace inandout
