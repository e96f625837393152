// The bounds behind a certificate, and the plan that meets them. docs/certificate.md derives each.
#pragma once

#include <vector>

#include "inandout/certify.hpp"
#include "kernels/walks/certified/walker.hpp"

namespace inandout::certify {

/// What is proved of a body that holds the unit ball.
struct Extent {
  int dimension = 0;
  double outer_radius = 1;
  double rms_radius = infinity;  ///< bounds the root of the mean of |z|^2 under the uniform law
};

/// Refuses options for which there is no plan.
void check_guarantee(const CertifyOptions& options);

/// The plan with the lowest bound on its queries, over the step size and the truncation. Its assumptions are
/// left empty. Throws `InputError` where its counts would pass 2^52.
Certificate make_certificate(const Extent& extent, const CertifyOptions& options);

/// The mean queries of a chain that is at its target throughout, as it nearly is. An estimate, not a bound.
double typical_queries(const Certificate& plan);

/// The plan as the kernels read it.
std::vector<PhaseRule<double>> phase_rules(const Certificate& plan);

}  // namespace inandout::certify
