#pragma once

#include "host/prepare/hull.hpp"
#include "host/prepare/region.hpp"

namespace inandout::prepare {

/// Writes quantities as functions of a hull's coordinates.
class Expander {
 public:
  explicit Expander(const Hull& hull) : hull_(hull), position_(hull.ranges().size(), -1) {
    for (const int quantity : hull.coordinates()) position_[quantity] = dimension_++;
  }

  int dimension() const { return dimension_; }

  /// Calls visit(coordinate, coefficient) for each term of the quantity, in order.
  template <class Visit>
  void for_terms(int quantity, const Visit& visit) const {
    if (position_[quantity] >= 0) return visit(position_[quantity], DoubleDouble{1});
    const Tableau& tableau = hull_.tableau();
    if (!tableau.is_basic(quantity)) return;
    for (const Tableau::Entry& entry : tableau.rows()[tableau.row_of(quantity)].entries)
      if (position_[entry.quantity] >= 0) visit(position_[entry.quantity], entry.coefficient.value);
  }

 private:
  const Hull& hull_;
  std::vector<int> position_;
  int dimension_ = 0;
};

/// A hull's inequalities as a region about its current point.
struct InequalityForm {
  Region region;
  std::vector<Limit> limits;  ///< for each label of the region
};

/// The room between the hull's point and the limit.
double slack_of(const Hull& hull, Limit limit);

/// Leaves out constant rows and, of parallel ones, all but the tightest.
std::vector<Limit> tightest_limits(const Hull& hull);

/// The quantities of parallel limits that face each other with no room between them, or less than this share
/// of their distance from the point.
std::vector<bool> pinched_quantities(const Hull& hull, double share);

/// Of the tightest limits.
InequalityForm inequality_form(const Hull& hull);

/// The variables at the hull's point.
std::vector<double> shift_of(const Hull& hull);

/// The variables as functions of the hull's coordinates.
HybridMatrix embedding_of(const Hull& hull);

}  // namespace inandout::prepare
