// Estimators of convergence for one variable. They know nothing of samplers.
#pragma once

#include <vector>

namespace inandout {

/// One variable's draws, chain by chain.
struct Series {
  int chains = 0;
  int draws = 0;
  std::vector<double> values;
};

struct RankDiagnostics {
  double ess;
  double rhat;
};

/// Bulk ESS and rank-normalised, folded split R-hat (Vehtari et al. 2021), as ArviZ defines them.
/// They need chains of 8 draws or more. A constant has an ESS of its count and an R-hat of 1.
RankDiagnostics rank_diagnostics(const Series& series);

/// Nested R-hat (Margossian et al. 2024), valid for chains as short as one draw. Chain i belongs to
/// superchain i mod `superchains`, whose chains must have shared one start.
double nested_rhat(const Series& series, int superchains);

/// The Kolmogorov-Smirnov distance from U(0,1).
double distance_from_uniform(std::vector<double> values);

double normal_quantile(double probability);

}  // namespace inandout
