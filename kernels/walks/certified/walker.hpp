// The plain data of certified chains, and the kernels that move them. Counts are doubles, so that they share
// lanes with the coordinates; they are exact to 2^53.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kernels/bodies/body.hpp"

namespace inandout {

/// The constants of one phase; see rule-inl.hpp.
template <class V>
struct PhaseRule {
  V steps;
  V shrink;        ///< 1 / q
  V first_spread;  ///< of a step's first trial, about x / q
  V gain;          ///< how far a first miss moves the mean of y / q toward itself
  V pin_spread;    ///< of y / q, about that mean
  V retry_spread;  ///< of every later trial, about y / q
};

template <class V>
struct ChainProgress {
  V row;       ///< the chain's number in its stream
  V position;  ///< the Gaussian vectors used so far, over all attempts
  V phase;
  V steps_left;  ///< in this phase; 0 once the chain is done
  V draws;       ///< the Gaussian vectors used by this step
  V queries;
  V failures;  ///< -1 once a query has contradicted a radius; the chain is then done, with that point as its
               ///< centre
};

/// Trials `begin` up to `end` of one chain, counted from its next.
struct TrialRange {
  int chain;
  std::uint32_t begin;
  std::uint32_t end;
};

struct CertifiedLaunch {
  Stream stream;
  int dimension = 0;
  double max_trials = 0;
  double squared_radius = 0;  ///< of the ball that truncates the body; may be infinite
  /// The oracle must accept every point within the first of these, and none beyond the second.
  double squared_inner_radius = 0;
  double squared_outer_radius = 0;
  /// The first draws the narrow Gaussian. The last has no steps, and leaves a chain's point as its centre.
  std::span<const PhaseRule<double>> phases;
  std::span<ChainProgress<double>> chains;
  std::span<double> centres;  ///< chains x dimension
};

/// The certified kernels for one body on one device. All spans are in the host's memory.
class CertifiedWalker {
 public:
  virtual ~CertifiedWalker() = default;
  /// Every chain uses up to `ticks` more Gaussian vectors.
  virtual void walk(const CertifiedLaunch& launch, int ticks) = 0;
  /// Tries the ranges in parallel, and lowers each chain's entry to the number of its first that is
  /// no plain miss.
  virtual void search(const CertifiedLaunch& launch, std::span<const TrialRange> ranges,
                      std::span<std::uint32_t> first_hits) = 0;
};

/// The chains that a CPU core runs together.
inline constexpr int double_lanes = 8;

std::unique_ptr<CertifiedWalker> make_cpu_certified_walker(const Problem& problem);
/// For the current GPU.
std::unique_ptr<CertifiedWalker> make_cuda_certified_walker(const Problem& problem);

/// The two normals that the CPU makes of each of `double_lanes` words: all the first ones, then all the
/// second.
void precise_normals(const std::uint64_t* words, double* normals);

}  // namespace inandout
