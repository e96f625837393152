#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "host/prepare/quantities.hpp"
#include "host/prepare/tableau.hpp"
#include "host/prepare/tournament.hpp"

namespace inandout::prepare {

/// Limits whose positive combination leaves no room, the weightiest first.
struct Conflict {
  std::vector<Limit> limits;
  double gap = 0;  ///< the room left, against the size of the terms; negative where they miss one another
  std::vector<double> weights;  ///< of each limit in the combination
  double miss = 0;              ///< by how much the weighted bounds miss one another
};

/// Between the two ends of a finite range.
Conflict conflict_of_ends(int quantity, Range range);

/// Where a quantity stands at a vertex.
enum class Place { basic, lower, upper, free };

/// Ways to search that are tried only where the plain one fails.
struct Caution {
  /// Takes any room that may be due to the rounding of a constraint's terms to be none.
  bool coarse = false;
  /// Shuns small pivots, whose vertices are too ill-conditioned to judge, at the price of more steps.
  bool steady = false;
};

/// Finds the affine hull of a polytope, and a point in its relative interior.
///
/// It runs the dual simplex method (Lemke 1954) with every inequality tightened by an infinitesimal
/// perturbation. A violated row that allows no dual pivot is a proof: of emptiness if it is violated by a
/// finite amount, and otherwise that all its quantities are at their bounds throughout the body. Those are
/// fixed, and the search goes on.
class Hull {
 public:
  Hull(const Polytope& polytope, const Progress& progress, Caution caution = {});

  /// Eliminates the stated equalities, and those that single rows force. False if the body is empty.
  bool reduce();
  /// After `reduce`, finds all other equalities and moves to the interior. False if the body is empty.
  bool search();
  /// After `reduce`, starts on the same search, but returns as soon as `enough` says so.
  bool search_until(const std::function<bool()>& enough);

  /// After `reduce`, eliminates the equalities that the bounds of a few quantities force, which is far
  /// cheaper than `search`. False if the body is empty.
  bool search_among(const std::vector<bool>& suspects);

  /// For a hull found empty, the conflict in terms of the stated bounds alone.
  Conflict explain_conflict(const Polytope& polytope) const;

  /// In place of `reduce` and `search`: the largest value, which may be infinite, of the sum of a constraint
  /// without bounds; nothing if the body is empty. `start` is a guess at the best vertex, or empty.
  std::optional<double> maximise(int quantity, const std::vector<Place>& start);

  /// In place of `reduce` and `search`: takes these ranges, and widens some, at most to `widest`, until they
  /// hold a point, to which it moves. Fixed ranges stay. False if the widest hold none.
  bool widen(std::vector<Range> ranges, const std::vector<Range>& widest);

  /// A new hull with the same relations, and ranges whose ends are 0 or infinite.
  Hull cone(std::vector<Range> ranges) const;
  /// A new hull, of the directions in which the body, which must not be empty, has no end.
  Hull recession_cone() const;

  int variables() const { return static_cast<int>(ranges_.size() - tableau_.rows().size()); }
  const Tableau& tableau() const { return tableau_; }
  /// For a change of basis. A search must then start again from `reduce`.
  Tableau& relations() { return tableau_; }
  /// As stated, but closed up wherever a quantity was found fixed at a bound.
  const std::vector<Range>& ranges() const { return ranges_; }
  const std::vector<double>& units() const { return units_; }
  /// The columns that are not fixed: coordinates of the hull.
  std::vector<int> coordinates() const;
  /// Their number, from `reduce` on.
  int dimension() const { return dimension_; }
  /// The value of every quantity at the current point.
  const std::vector<DoubleDouble>& point() const { return point_; }
  /// The least certain of the equalities found, if one held only to within rounding.
  const std::optional<Conflict>& doubt() const { return doubt_; }

  /// Moves the point by `step` along the coordinates.
  void move(std::span<const double> step);
  /// Gives each coordinate its value among those of all quantities.
  void move_to(const std::vector<DoubleDouble>& values);
  /// Changes coordinates until no variable is a small difference of large ones, given each quantity's size.
  void balance(const std::vector<double>& sizes);

 private:
  /// At the current vertex.
  struct RowStatus {
    double value = 0;
    double perturbation = 0;  ///< the infinitesimal part of the value
    double magnitude = 0;     ///< of the terms
    int direction = 0;        ///< the way in which it must move, or 0
    bool finite = false;      ///< whether it must move by more than an infinitesimal
    bool stuck = false;       ///< whether no column can move it that way
    double merit = 0;

    /// Stuck rows first, as they cost no pivot; then finite violations; each by steepest edge.
    auto urgency() const { return std::tuple(direction != 0, stuck, finite, merit); }
  };

  /// The share of a reduced cost that is kept where it would vanish, since ties could make the search cycle.
  static constexpr double least_cost = 1e-12;

  Hull(Tableau tableau, std::vector<Range> ranges, std::vector<double> units, const Progress& progress);

  /// The hull with no bounds but those of these quantities and of fixed ones.
  Hull relaxed_to(std::vector<bool> quantities) const;

  bool settle_ranges();
  void place_columns();
  bool eliminate_equalities();
  std::vector<int> eliminate(Tableau& tableau, int row, std::vector<int>& dependent);
  int sparsest_column(const Tableau& tableau, int row) const;
  bool run_dual_simplex(const std::function<bool()>& enough = {});
  int worst_row();
  void dual_pivot(int row);
  bool close_up(int row);
  Conflict conflict_in(int row) const;
  double unseen_terms_of(int row) const;
  void note_doubt(Conflict conflict);
  void fix(const std::vector<int>& columns);
  void pivot(int row, int entering, int side);
  RowStatus status_of(int row) const;
  void measure(const std::vector<int>& rows);
  double perturbation_of(int quantity) const;
  double fresh_cost(int quantity, int holders = 0) const;
  void step_inside(double share);
  double value_of(int row) const;
  void require_progress(std::size_t step) const;

  bool give_way(int row, const std::vector<Range>& stated, const std::vector<Range>& widest);

  void start_from(const std::vector<Place>& start, int objective);
  const Tableau::Entry* best_column(int row, bool first) const;
  double advance(int column, int direction, bool lowest);

  Tableau tableau_;
  std::vector<Range> ranges_;
  std::vector<double> units_;
  /// For each constraint, the typical size of its terms that have rounded coefficients. Its bound may be a
  /// small difference of them, with an error that no vertex shows.
  std::vector<double> rounded_terms_;
  const Progress* progress_;
  Caution caution_;
  int dimension_ = 0;
  bool explain_ = false;  ///< whether quantities fixed at 0 keep their columns, so that a conflict names them
  bool strict_ = true;    ///< whether the inequalities are tightened

  // For each column:
  std::vector<double> values_;
  std::vector<int> inward_;    ///< 1 at the lower bound, -1 at the upper, 0 if fixed or between them
  std::vector<double> costs_;  ///< reduced costs of an arbitrary objective, which rules out cycling

  std::vector<RowStatus> statuses_;
  Tournament urgent_rows_;
  std::vector<DoubleDouble> point_;
  Conflict conflict_;
  std::optional<Conflict> doubt_;
};

}  // namespace inandout::prepare
