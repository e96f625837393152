#pragma once

#include <memory>

#include "kernels/batch.hpp"
#include "kernels/map_tables.hpp"

namespace inandout::cuda {

/// `make_cuda_batch`, with launches sized for this card.
std::unique_ptr<Batch> make_batch(const Problem& problem, const BatchSpec& spec, int device,
                                  const Card& card);

/// An upper bound on a chain's state and scratch, without its record.
std::size_t working_bytes_per_chain(const Problem& problem);
/// Takes launches whose pointers are the host's.
std::unique_ptr<Walker> make_wave_walker(const Problem& problem, std::unique_ptr<Walker> walker, int device);

/// Adds `reweigh` of each point to its logarithmic weight.
void launch_reweigh(const Transition& step, const MapTables& map, float* points, int chains,
                    double* log_weights);

/// Maps `count` of the points, from `first` on, to their places among the rows.
void launch_map_back(const MapTables& map, const float* points, const Dither& dither, std::size_t first,
                     std::size_t count, double* rows);

}  // namespace inandout::cuda
