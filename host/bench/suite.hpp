#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/plan/placement.hpp"
#include "inandout/volume.hpp"
#include "kernels/ceilings.hpp"

namespace inandout {

/// Changes whenever the cases or their method do, as figures are comparable only within one version.
inline constexpr int suite_version = 3;

struct BenchCase {
  Walk walk;
  int dimension;
  int facets;
  bool in_slacks = false;  ///< see `SlackFrame`
  double spacing = 1;      ///< the steps between draws that suit a `KnownBody`

  std::string name() const;
};

struct BenchResult {
  std::string device;
  int chains = 0;
  double steps_per_second = 0;
  double queries_per_second = 0;         ///< trials, reflections or chords
  std::optional<double> ess_per_second;  ///< absent where the case is too short to mix
  double operations_per_second = 0;      ///< in the products with the facets alone
  double bytes_per_second = 0;           ///< that a chain moves for itself alone, through cache or memory
  bool on_tensor_cores = false;
  double law_score = 0;
  bool correct = false;
};

std::vector<BenchCase> bench_cases();
std::vector<BenchCase> volume_cases();

/// Starts chains at exact samples, times them for about `seconds`, and checks that they moved and are still
/// exact.
BenchResult run_case(const BenchCase& bench_case, const Placement& placement, std::uint64_t seed,
                     double seconds, const Progress& progress);

/// An estimate, and whether it agrees with the exact volume.
std::pair<VolumeEstimate, bool> run_volume_case(const BenchCase& bench_case, VolumeOptions options);

}  // namespace inandout
