#include "host/plan/slack_frame.hpp"

#include <algorithm>

#include "host/plan/slow_functions.hpp"
#include "host/prepare/basis_search.hpp"
#include "host/prepare/factorisations.hpp"
#include "host/prepare/sparse_frame.hpp"
#include "kernels/sweep.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

using namespace prepare;

constexpr int max_passes = 8;
/// With fewer affordable sweeps than this before the search, no choice of facets will pay.
constexpr double least_affordable_sweeps = 4;
constexpr int slow_modes = 8;
constexpr int power_iterations = 12;
constexpr int max_watched_facets = 256;
/// How much longer the billiard takes for each entry, where its tables are read from main memory.
constexpr double out_of_cache = 4;
/// Against the largest entry of its row, an entry of the map back under this is a rounded zero.
constexpr double rounded_zero = 1e-13;

bool counts(double speed) { return std::abs(speed) > negligible_speed; }

// The costs are fitted to cycle counts of the AVX2 kernels, for one chain.
constexpr double operations_per_cycle = 16;

/// For as many steps as there are axes.
double sweep_cycles(const Rows& speeds) {
  const std::vector<double> offsets(speeds.count(), 1);
  Problem problem;
  problem.dimension = speeds.width;
  problem.normals = speeds.values;
  problem.normal_pattern = speeds.pattern;
  problem.offsets = offsets;
  return speeds.width * (4 + 0.42 * Sweep(problem).crossings);
}

Rows rows_of(const Matrix& matrix) { return {span_of(matrix), static_cast<int>(matrix.cols())}; }

void add_rows(SparseRows& rows, const Matrix& more) {
  for (Index i = 0; i < more.rows(); ++i) rows.add_row(rows_of(more), i);
}

double affordable_sweeps(const Rows& speeds) {
  const double d = speeds.width;
  const auto m = static_cast<double>(speeds.count());
  // Few facets mean sharp corners, which take up to three trajectories to forget.
  const double trajectories = 1 + 2 * (d / m) * (d / m);
  return trajectories * (0.6 * d * (m + 70) + 300) / sweep_cycles(speeds);
}

/// Swaps facets into the chosen set while that lowers the sum of all squared speeds. The sum bounds how
/// skewed the axes are and, in a network, it is the number of facets that they meet.
class FacetSearch {
 public:
  FacetSearch(Matrix speeds, std::vector<int>& chosen)
      : speeds_(std::move(speeds)), gram_(gram(speeds_).selfadjointView<Eigen::Lower>()), chosen_(chosen) {}

  /// Offers each facet once, and returns whether any was taken.
  bool pass() {
    bool swapped = false;
    for (int facet = 0; facet < speeds_.rows(); ++facet) {
      if (facet % 16 == 0) ProgressScope::poll();
      const int axis = best_axis(speeds_.row(facet));
      if (axis < 0) continue;
      swap_in(facet, axis);
      swapped = true;
    }
    return swapped;
  }

 private:
  /// The axis that a facet with these speeds would best take over, or -1.
  int best_axis(const VectorView& row) const {
    const double squares = row.squaredNorm();
    int best = -1;
    double best_gain = least_swap_gain;
    for (int j = 0; j < gram_.rows(); ++j) {
      if (std::abs(row[j]) < least_swap_speed) continue;
      const double gain = swap_gain(row[j], squares, gram_(j, j), gram_.row(j).dot(row));
      if (gain <= best_gain) continue;
      best_gain = gain;
      best = j;
    }
    return best;
  }

  /// A pivot: each axis k loses shares[k] of the axis that is taken over.
  void swap_in(int facet, int axis) {
    const Eigen::RowVectorXd shares =
        (speeds_.row(facet) - Eigen::RowVectorXd::Unit(gram_.cols(), axis)) / speeds_(facet, axis);
    for (auto row : speeds_.rowwise())
      if (const double speed = row[axis]; counts(speed)) row -= speed * shares;

    const Eigen::RowVectorXd overlaps = gram_.row(axis) - gram_(axis, axis) / 2 * shares;
    for (int k = 0; k < gram_.rows(); ++k) {
      if (counts(shares[k])) gram_.row(k) -= shares[k] * overlaps;
      if (counts(overlaps[k])) gram_.row(k) -= overlaps[k] * shares;
    }
    chosen_[axis] = facet;
  }

  Matrix speeds_;  ///< of each facet along each axis
  Matrix gram_;    ///< of the columns of `speeds_`
  std::vector<int>& chosen_;
};

/// Finds the linear functions with the most variance for the distance that a sweep moves them, as a
/// Gaussian that is round in the rounded frame would have it. Returns that ratio for the slowest.
double find_slow_modes(const Matrix& chosen_rows, const Matrix& axes, SparseRows& modes) {
  const Vector lengths = axes.colwise().norm();
  const Matrix scaled = lengths.asDiagonal() * chosen_rows;
  Matrix found(std::min<Index>(slow_modes, axes.rows()), axes.rows());
  for (Index i = 0; i < found.size(); ++i) found(i) = std::sin(static_cast<double>(i * i + 1));
  double slowest = 0;
  for (int iteration = 0; iteration < power_iterations; ++iteration) {
    found = product(scaled, product(found, scaled).transpose()).transpose();
    slowest = found.row(0).norm();
    for (Index k = 0; k < found.rows(); ++k) {
      for (Index earlier = 0; earlier < k; ++earlier)
        found.row(k) -= found.row(k).dot(found.row(earlier)) * found.row(earlier);
      found.row(k).normalize();
    }
  }
  add_rows(modes, found * lengths.asDiagonal());
  return slowest;
}

/// Takes the facets that more than one axis meets, thinned evenly.
void watch_other_facets(const Rows& speeds, SparseRows& suspects) {
  const std::vector<int> others = indices_where(
      speeds.count(), [&](int i) { return std::ranges::count_if(speeds.entries(i), counts) > 1; });
  const std::size_t watched = std::min<std::size_t>(others.size(), max_watched_facets);
  for (std::size_t i = 0; i < watched; ++i) suspects.add_row(speeds, others[i * others.size() / watched]);
}

bool is_box(const Rows& speeds) {
  const std::size_t facets = 2 * speeds.width;
  return speeds.count() == facets && std::cmp_equal(std::ranges::count_if(speeds.values, counts), facets);
}

/// Rows whose Gram matrix is the Hessian of the barrier and the potential.
SparseRows hessian_root(const ShapedTarget& target) {
  SparseRows rows(target.frame.dimension);
  for (const Rows& part : {target.frame.normal_rows(), target.coupling.view()})
    for (std::size_t i = 0; i < part.count(); ++i) rows.add_row(part, i);
  for (int axis = 0; axis < rows.width; ++axis) {
    if (target.precision[axis] == 0) continue;
    rows.add(axis, std::sqrt(target.precision[axis]));
    rows.end_row();
  }
  return rows;
}

}  // namespace

double operations_per_sample(const SlackFrame& slack) {
  return std::min(2 * slack.expected_sweeps, slack.affordable_sweeps) * operations_per_cycle *
         sweep_cycles(slack.frame.normal_rows());
}

std::unique_ptr<SlackFrame> slack_frame(const Frame& rounded, const Progress& progress) {
  const ProgressScope stage(progress, "choosing axes");
  const int d = rounded.dimension;
  const Matrix rows = normals_of(rounded).array().colwise() / view(rounded.offsets).array();
  std::vector<int> chosen = Elimination(rows).independent_rows();
  Matrix speeds = product(rows, Elimination(rows(chosen, all)).inverse());
  if (affordable_sweeps(rows_of(speeds)) < least_affordable_sweeps) return {};
  FacetSearch search(std::move(speeds), chosen);
  for (int pass = 0; pass < max_passes && search.pass();) ++pass;

  // Facets that are near in the input tend to share variables, so this order keeps the map back's panels
  // sparse.
  std::ranges::sort(chosen);
  const Matrix chosen_rows = rows(chosen, all);
  const Elimination elimination(chosen_rows);
  const Matrix axes = elimination.inverse();
  speeds = product(rows, axes);

  SlackFrame slack;
  slack.suspects = SparseRows(d);
  slack.affordable_sweeps = affordable_sweeps(rows_of(speeds));
  slack.from_rounded = to_vector(chosen_rows);
  slack.expected_sweeps = 2 * find_slow_modes(chosen_rows, axes, slack.suspects);
  if (!(slack.expected_sweeps < slack.affordable_sweeps)) return {};
  slack.is_box = is_box(rows_of(speeds));
  watch_other_facets(rows_of(speeds), slack.suspects);

  Matrix basis = product(basis_of(rounded), axes);
  // The map back can skip exact zeros.
  for (auto row : basis.rowwise())
    row = (row.array().abs() < rounded_zero * row.cwiseAbs().maxCoeff()).select(0, row);
  slack.frame.dimension = d;
  slack.frame.normals = to_vector(speeds);
  slack.frame.offsets.assign(rounded.facets(), 1);
  slack.frame.basis = to_vector(basis);
  slack.frame.shift = rounded.shift;
  slack.frame.log_jacobian = rounded.log_jacobian - elimination.log_determinant();
  return std::make_unique<SlackFrame>(std::move(slack));
}

std::unique_ptr<SlackFrame> sparse_slack_frame(const ShapedTarget& target, const Progress& progress) {
  const ProgressScope stage(progress, "choosing axes");
  const Frame& frame = target.frame;
  auto slack = std::make_unique<SlackFrame>();
  slack->frame = frame;
  slack->suspects = SparseRows(frame.dimension);
  const SparseRows speeds = hessian_root(target);
  slack->expected_sweeps = 2 * list_slow_functions(speeds.view(), slack->suspects);
  // The billiard would need the dense form, and its tables would be far too large for any cache.
  slack->affordable_sweeps =
      frame.dimension > most_dense_dimensions ? infinity : out_of_cache * affordable_sweeps(speeds.view());
  if (!(slack->expected_sweeps < slack->affordable_sweeps)) return {};
  watch_other_facets(speeds.view(), slack->suspects);
  return slack;
}

std::vector<float> mapped(std::span<const double> matrix, std::span<const float> points) {
  const Index d = std::lround(std::sqrt(matrix.size()));
  return to_vector<float>(product(points_of(points, d), view(matrix.data(), d, d).transpose()));
}

}  // namespace inandout
