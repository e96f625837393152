#include "host/prepare/basis_search.hpp"

#include <Eigen/SparseCore>

namespace inandout::prepare {
namespace {

/// Any speed above both of these, the first as a share of its row's fastest, may be the pivot, so that a
/// short column can be chosen.
constexpr double pivot_threshold = 0.011;
constexpr double least_pivot_speed = 1.5;
/// A swap that raises the sum by less than this may still pay by the entries that it removes.
constexpr double most_loss = 3;
constexpr int most_passes = 30;
/// The search ends once a pass gains less than this share of the sum.
constexpr double least_pass_gain = 1e-3;

class Speeds {
 public:
  Speeds(const Tableau& tableau, const Vector& stiffness)
      : tableau_(tableau), stiffness_(stiffness), lengths_(stiffness.cwiseMax(1e-150).cwiseInverse()) {}

  /// Calls visit(column, speed) for each of the row's speeds that is not 0.
  void for_each(int row, const auto& visit) const {
    const double own = stiffness_[tableau_.rows()[row].basic];
    if (own == 0 || own == infinity) return;
    for (const Tableau::Entry& entry : tableau_.rows()[row].entries)
      if (lengths_[entry.quantity] > 0)
        visit(entry.quantity, own * entry.rounded() * lengths_[entry.quantity]);
  }

  /// With a column for each quantity.
  Eigen::SparseMatrix<double, Eigen::RowMajor> all() const {
    Eigen::SparseMatrix<double, Eigen::RowMajor> speeds(std::ssize(tableau_.rows()), stiffness_.size());
    speeds.reserve(static_cast<Index>(tableau_.entry_count()));
    for (int row = 0; row < speeds.rows(); ++row) {
      speeds.startVec(row);
      for_each(row, [&](int column, double speed) {
        if (std::abs(speed) > unseen) speeds.insertBack(row, column) = speed;
      });
    }
    speeds.finalize();
    return speeds;
  }

  /// Of a swap in the tableau as it is now, less `price` for each entry that it adds. `scratch` is all zeros,
  /// and is left so.
  double gain_of(int row, int axis, double price, Vector& scratch) const {
    double squares = 0;
    int terms = 0;
    for_each(row, [&](int column, double speed) {
      scratch[column] = speed;
      squares += speed * speed;
      ++terms;
    });
    const double pivot = scratch[axis];
    double length = 1;
    double overlap = pivot;
    double fill = 0;
    for (const int other :
         std::abs(pivot) < least_swap_speed ? std::vector<int>() : tableau_.rows_with(axis)) {
      const double along =
          stiffness_[tableau_.rows()[other].basic] * tableau_.coefficient(other, axis) * lengths_[axis];
      if (along == 0 || std::isinf(along)) continue;
      const double ratio = along / pivot;
      int added = terms + 1;
      for_each(other, [&](int column, double speed) {
        overlap += along * speed * scratch[column];
        added -= (scratch[column] != 0) +
                 (std::abs(speed - ratio * scratch[column]) < cancelled * std::abs(speed));
      });
      length += along * along;
      if (other != row) fill += added;
    }
    for_each(row, [&](int column, double /*speed*/) { scratch[column] = 0; });
    return std::abs(pivot) < least_swap_speed ? 0 : swap_gain(pivot, squares, length, overlap) - price * fill;
  }

 private:
  /// Smaller speeds are left out of a pass's first look.
  static constexpr double unseen = 1e-3;
  static constexpr double cancelled = 1e-12;

  const Tableau& tableau_;
  const Vector& stiffness_;
  Vector lengths_;
};

struct Swap {
  double gain = -infinity;
  int row = 0;
  int axis = 0;
};

/// Each row's best swap, if it gains, with the best first.
std::vector<Swap> promising_swaps(const Eigen::SparseMatrix<double, Eigen::RowMajor>& rows) {
  using Row = Eigen::SparseMatrix<double, Eigen::RowMajor>::InnerIterator;
  using Column = Eigen::SparseMatrix<double>::InnerIterator;
  const Eigen::SparseMatrix<double> columns = rows;
  const Vector lengths = (columns.cwiseAbs2().transpose() * Vector::Ones(rows.rows())).array() + 1;
  std::vector<Swap> swaps(rows.rows());
  for_blocks(rows.rows(), 1 + rows.rows() / 64, [&](Index first, Index count) {
    Vector products = Vector::Zero(rows.rows());
    for (int row = first; row < first + count; ++row) {
      ProgressScope::poll_at(row);
      if (!(Vector::Map(rows.valuePtr() + rows.outerIndexPtr()[row], rows.row(row).nonZeros())
                .array()
                .abs() >= least_swap_speed)
               .any())
        continue;
      for (Row entry(rows, row); entry; ++entry)
        for (Column other(columns, entry.col()); other; ++other)
          products[other.row()] += other.value() * entry.value();
      for (Row entry(rows, row); entry; ++entry) {
        if (std::abs(entry.value()) < least_swap_speed) continue;
        const double overlap = entry.value() + columns.col(entry.col()).dot(products);
        const double gain = swap_gain(entry.value(), products[row], lengths[entry.col()], overlap);
        if (gain > swaps[row].gain) swaps[row] = {gain, row, static_cast<int>(entry.col())};
      }
      for (Row entry(rows, row); entry; ++entry)
        for (Column other(columns, entry.col()); other; ++other) products[other.row()] = 0;
    }
  });
  std::erase_if(swaps, [](const Swap& swap) { return swap.gain < -most_loss; });
  std::ranges::stable_sort(swaps, std::greater(), &Swap::gain);
  return swaps;
}

}  // namespace

std::optional<double> bound_speeds(Tableau& tableau, const Vector& stiffness, double most_speed,
                                   double most_entries) {
  const Speeds speeds(tableau, stiffness);
  double log_pivots = 0;
  std::vector<bool> changed(tableau.rows().size(), true);
  for (bool swapped = true; std::exchange(swapped, false);)
    for (int row = 0; row < std::ssize(changed); ++row) {
      ProgressScope::poll_at(row);
      if (!changed[row]) continue;
      changed[row] = false;
      int axis = -1;
      double fastest = most_speed;
      speeds.for_each(row, [&](int column, double speed) {
        if (std::abs(speed) <= fastest) return;
        fastest = std::abs(speed);
        axis = column;
      });
      if (axis < 0) continue;
      speeds.for_each(row, [&](int column, double speed) {
        if (std::abs(speed) > std::max(pivot_threshold * fastest, least_pivot_speed) &&
            tableau.count_of(column) < tableau.count_of(axis))
          axis = column;
      });
      log_pivots += std::log(std::abs(tableau.coefficient(row, axis)));
      for (const int other : tableau.pivot(row, axis)) changed[other] = true;
      if (static_cast<double>(tableau.entry_count()) > most_entries) return std::nullopt;
      swapped = true;
    }
  return log_pivots;
}

void lower_speeds(Tableau& tableau, const Vector& stiffness) {
  const Speeds speeds(tableau, stiffness);
  Vector scratch = Vector::Zero(stiffness.size());
  for (int pass = 0; pass < most_passes; ++pass) {
    const auto rows = speeds.all();
    const double squares = rows.coeffs().square().sum();
    // A sweep's work and the sum count alike, in proportion.
    const double price = squares / static_cast<double>(tableau.entry_count() + 3 * stiffness.size());
    double gained = 0;
    for (const Swap& swap : promising_swaps(rows)) {
      ProgressScope::poll();
      const double gain = speeds.gain_of(swap.row, swap.axis, price, scratch);
      if (gain < least_swap_gain) continue;
      tableau.pivot(swap.row, swap.axis);
      gained += gain;
    }
    if (gained <= least_pass_gain * squares) return;
  }
}

}  // namespace inandout::prepare
