#include "host/prepare/dual_simplex.hpp"

#include <algorithm>

#include "host/prepare/half_spaces.hpp"

namespace inandout::prepare {
namespace {

/// Stands in for an infinite radius, as a multiple of the least offset. It only steers the pivots.
constexpr double unbounded_reach = 1e3;
/// Of the largest rate.
constexpr double least_pivot = 1e-9;
/// The inverse gathers rounding errors, so the basis is dropped after this many pivots for each dimension.
constexpr int pivots_between_restarts = 64;
/// The nearest rows, this many for each dimension, supply most pivots, so the others are priced by stages.
constexpr Index first_priced = 16;
/// What a multiplication costs in pricing, against one in a pivot.
constexpr double cost_in_pricing = 0.4;

}  // namespace

WorkingSet::WorkingSet(const Matrix& all_rows, const std::vector<int>& chosen, double outer_radius)
    : rows(all_rows(chosen, all)), offsets(rows.rowwise().norm().cwiseInverse()), radius(outer_radius) {
  std::vector<int> order = indices(chosen.size());
  std::ranges::stable_sort(order, {}, [&](int k) { return offsets[k]; });
  rows = rows(order, all).eval();
  offsets = offsets(order).eval();
}

DualSimplex::DualSimplex(const WorkingSet& set)
    : set_(set),
      reach_(std::isfinite(set.radius) ? set.radius : unbounded_reach * set.offsets[0]),
      heights_(set.offsets.size()) {
  restart();
}

void DualSimplex::restart() {
  const Index d = set_.rows.cols();
  basis_ = Matrix::Identity(d, d) / reach_;
  edges_ = Matrix::Identity(d, d) * reach_;
  floors_.setConstant(d, -1);
  artificial_.assign(d, true);
  pivots_ = 0;
}

bool DualSimplex::implies(const VectorView& row, double allowance) {
  const Index d = row.size();
  if (pivots_ > pivots_between_restarts * d) restart();
  multipliers_.noalias() = edges_.lazyProduct(row);
  sides_ = (multipliers_.array() < 0).select(floors_, 1);
  for (const double limit = work_ + allowance; work_ < limit;) {
    work_ += 4.0 * (d + 4) * (d + 4);
    if (height() <= 1 + redundancy_margin && is_proof(row)) return true;
    const Index entering = find_broken_row();
    if (entering < 0 || !pivot(entering)) break;
  }
  return false;
}

/// Weak duality, from the rows themselves, so that no error in the pivots can remove a needed row.
bool DualSimplex::is_proof(const VectorView& row) {
  residual_ = row;
  double bound = 0;
  for (Index k = 0; k < row.size(); ++k) {
    if (artificial_[k] || !(multipliers_[k] > 0)) continue;
    residual_ -= multipliers_[k] * basis_.row(k).transpose();
    bound += multipliers_[k];
  }
  const double miss = residual_.norm();
  if (std::isfinite(set_.radius)) return bound + miss * set_.radius <= 1 + redundancy_margin;
  return bound <= 1 + redundancy_margin && miss <= dependent_normal * row.norm();
}

/// The row that the vertex breaks most, in the first stage that has any; otherwise -1.
Index DualSimplex::find_broken_row() {
  vertex_.noalias() = edges_.transpose().lazyProduct(sides_);
  const double distance = vertex_.norm();
  const Index d = vertex_.size();
  for (Index first = 0, count = 0; first < heights_.size() && set_.offsets[first] < distance;
       first += count) {
    count = std::min(first_priced * d + first, heights_.size() - first);
    auto heights = heights_.head(count);
    heights.noalias() = set_.rows.middleRows(first, count) * vertex_;
    work_ += cost_in_pricing * count * (d + 2);
    if (const double highest = heights.maxCoeff(); highest > 1 + redundancy_margin / 16)
      return first + (std::ranges::find(span_of(heights), highest) - span_of(heights).begin());
  }
  return -1;
}

bool DualSimplex::pivot(Index entering) {
  entering_ = set_.rows.row(entering);
  rates_.noalias() = edges_.lazyProduct(entering_);
  const double least_rate = least_pivot * rates_.lpNorm<Eigen::Infinity>();
  Index leaving = -1;
  double step = infinity;
  for (Index k = 0; k < rates_.size(); ++k) {
    if (!((sides_[k] > 0 ? rates_[k] : -rates_[k]) > least_rate)) continue;
    if (const double ratio = multipliers_[k] / rates_[k]; ratio < step) {
      step = ratio;
      leaving = k;
    }
  }
  if (leaving < 0) return false;

  multipliers_ -= step * rates_;
  multipliers_[leaving] = step;
  edges_.row(leaving) *= 1 / rates_[leaving];
  for (Index k = 0; k < rates_.size(); ++k)
    if (k != leaving) edges_.row(k) -= rates_[k] * edges_.row(leaving);
  basis_.row(leaving) = entering_;
  floors_[leaving] = -reach_ / set_.offsets[entering];
  sides_[leaving] = 1;
  artificial_[leaving] = false;
  ++pivots_;
  return true;
}

}  // namespace inandout::prepare
