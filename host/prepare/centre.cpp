// The analytic centre (Sonnevend 1986), by the infeasible primal-dual Newton method (Wright 1997, Primal-Dual
// Interior-Point Methods). It solves normals' duals + gradient = 0 with each dual * slack = 1.
#include "host/prepare/centre.hpp"

namespace inandout::prepare {
namespace {

using Eigen::ArrayXd;

/// A step can change a slack twentyfold, and genome-scale models take about 40.
constexpr int most_steps = 300;
/// The share of the way to the boundary that a step may go.
constexpr double to_boundary = 0.95;
/// Each step aims at this share of the mean of dual * slack, until that is 1.
constexpr double centring = 0.1;
/// How far each dual * slack may end from 1. Rounding finds its own centre from there.
constexpr double accuracy = 0.25;

Vector solve(const Matrix& factor, const Vector& b) { return solve_cholesky(factor, b); }
Vector solve(const SpeedSystem& system, const Vector& b) { return system.solve(b); }
/// Whether that solution is off by less than the spread of the law.
bool is_close(const Matrix& /*factor*/, const Vector& /*b*/) { return true; }
bool is_close(const SpeedSystem& /*system*/, const Vector& b) { return SpeedSystem::accuracy * b.norm() < 1; }

/// The longest step, up to 1, that leaves a part of every value.
double step_length(const ArrayXd& values, const ArrayXd& changes) {
  double length = 1;
  for (Index i = 0; i < values.size(); ++i)
    if (changes[i] < 0) length = std::min(length, -to_boundary * values[i] / changes[i]);
  return length;
}

/// The region's slacks if all are positive; otherwise each is raised by a common distance.
ArrayXd positive_slacks(const auto& region) {
  if ((region.slacks.array() > 0).all()) return region.slacks;
  const Vector lengths = region.normal_lengths();
  const double distance = -region.slacks.cwiseQuotient(lengths).minCoeff();
  return region.slacks + (distance > 0 ? 2 * distance : 1) * lengths;
}

/// Takes one step, and says whether it reached the centre. `slacks` are always positive, and equal the
/// region's from the first full step.
bool newton_step(auto& region, const auto& factor, ArrayXd& slacks, ArrayXd& duals) {
  const double goal = std::max(1.0, centring * (duals * slacks).sum() / std::max<Index>(1, slacks.size()));
  ArrayXd slack_changes = region.slacks.array() - slacks;
  const Vector gradient = region.force((goal - duals * slack_changes) / slacks) + region.gradient();
  const Vector step = -solve(factor, gradient);
  slack_changes -= region.rates(step).array();
  const ArrayXd dual_changes = (goal - duals * slack_changes) / slacks - duals;

  const double primal = step_length(slacks, slack_changes);
  const double dual = step_length(duals, dual_changes);
  region.move(primal * step);
  slacks += primal * slack_changes;
  duals += dual * dual_changes;
  return primal == 1 && dual == 1 && goal == 1 && std::isfinite(step.norm()) && is_close(factor, gradient) &&
         ((duals * region.slacks.array() - 1).abs() < accuracy).all();
}

template <class Factor>
std::optional<Factor> centre_of(auto& region, const Progress& progress, double most_change) {
  const ArrayXd first_slacks = positive_slacks(region);
  ArrayXd slacks = first_slacks;
  ArrayXd duals = slacks.inverse();
  for (int step = 0; step < most_steps; ++step) {
    const ProgressScope stage(progress, "centring");
    if (((slacks / first_slacks).max(first_slacks / slacks) > most_change).any()) break;
    std::optional<Factor> factor = region.factor(duals / slacks, 1);
    if (!factor) break;
    if (const Vector gradient = region.gradient(); step == 0 && gradient.norm() > 0) {
      // Duals that can hold the potential, so that the central path is followed from its start.
      duals *= std::max(1.0, std::sqrt(gradient.dot(solve(*factor, gradient))));
    } else if (newton_step(region, *factor, slacks, duals)) {
      return factor;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Matrix> find_centre(Region& region, const Progress& progress, double most_change) {
  return centre_of<Matrix>(region, progress, most_change);
}

bool find_centre(SparseRegion& region, const Progress& progress, double most_change) {
  return centre_of<SpeedSystem>(region, progress, most_change).has_value();
}

}  // namespace inandout::prepare
