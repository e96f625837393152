// The best pair w = (u, v) has the largest ratio w'Lw / w'Cw, where L holds the lagged covariances of u with
// v, and C the plain ones of each (Wu and Noe 2020). LOBPCG (Knyazev 2001) seeks it by products with the
// points alone, so the cost is in proportion to their size.
#include "host/diagnostics/canonical_pairs.hpp"

#include <algorithm>
#include <random>

#include "host/prepare/factorisations.hpp"
#include "kernels/primitives.hpp"
#include "kernels/tables.hpp"

namespace inandout {
namespace {

using namespace prepare;

/// A panel has lanes for each pair's u, v, lagged v and lagged u, in that order.
constexpr int lanes = cpu::group_size;
constexpr int block = pairs_per_search;
static_assert(4 * block == lanes);

constexpr int iterations = 12;
/// With few points, late iterations fit the noise. So the best pairs of these are returned too.
constexpr int early_stops[] = {2, 5};
/// Lag k counts this to the power k - 1. Long lags make a frozen direction stand out of fewer points.
constexpr float lag_decay = 0.5F;
/// What is left of a pair's variance is single-precision noise under these shares of all of it, and of its
/// length.
constexpr double least_new_variance = 1e-4;
constexpr double least_variance = 1e-6;

/// `rows`, of `depth` entries each, times one panel.
AlignedVector<float> times_panel(std::span<const float> rows, int depth, const AlignedVector<float>& panel) {
  const Index count = std::ssize(rows) / depth;
  AlignedVector<float> product(count * lanes);
  for_blocks(count, 8 * (1 + (1 << 15) / depth), [&](Index first, Index size) {
    cpu::primitives().multiply(&rows[first * depth], static_cast<int>(size), panel.data(), depth, lanes,
                               &product[first * lanes]);
  });
  return product;
}

/// A pair w, followed by C w and L w.
using Pair = Eigen::Matrix<double, Eigen::Dynamic, 3>;
enum Part { along, plain, lagged };

/// C and L of some chains, in coordinates that are standardised to equal spreads.
class Covariances {
 public:
  explicit Covariances(Trace trace)
      : trace_(std::move(trace)), transposed_(trace_.points(), trace_.features) {
    trace_.table().colwise() -= trace_.means(0, trace_.draws()).cast<float>().eval();
    const auto points = trace_.table().transpose();
    for (Index first = 0; first < points.rows(); first += lanes) {
      const Index count = std::min<Index>(lanes, points.rows() - first);
      transposed_.middleRows(first, count) = points.middleRows(first, count);
    }
    spreads_ = transposed_.colwise().norm().cast<double>().eval().transpose().replicate(2, 1);
    spreads_ = (spreads_.array() > 0).select(spreads_, 1);
  }

  /// Of u and then, again, of v.
  const Vector& spreads() const { return spreads_; }

  /// For at most `block` pairs.
  std::vector<Pair> times(const std::vector<Vector>& directions) const {
    const int d = trace_.features;
    AlignedVector<float> panel(static_cast<std::size_t>(d) * lanes);
    // Two lanes, `block` apart, one after the other.
    const auto lanes_from = [&](Index lane) {
      return Eigen::MatrixXf::Map(&panel[lane], d, 2, Eigen::Stride<block, lanes>()).reshaped();
    };
    std::vector<Pair> pairs;
    for (const Vector& direction : directions) {
      Pair& pair = pairs.emplace_back(2 * d, 3);
      pair.col(along) = direction.normalized();
      lanes_from(std::ssize(pairs) - 1) = pair.col(along).cwiseQuotient(spreads_).cast<float>();
    }
    AlignedVector<float> series = times_panel(trace_.values, d, panel);
    sum_over_lags(series, false, block, 2 * block);
    sum_over_lags(series, true, 0, 3 * block);
    panel = times_panel(span_of(transposed_), static_cast<int>(trace_.points()), series);
    for (int k = 0; k < std::ssize(pairs); ++k) {
      pairs[k].col(plain) = lanes_from(k).cast<double>().cwiseQuotient(spreads_);
      pairs[k].col(lagged) = lanes_from(2 * block + k).cast<double>().cwiseQuotient(spreads_);
    }
    return pairs;
  }

 private:
  /// Sets each point's lanes from `to` on to the weighted sums of those from `from` on, over its chain's past
  /// or future.
  void sum_over_lags(AlignedVector<float>& series, bool past, int from, int to) const {
    std::vector<float> sums(static_cast<std::size_t>(trace_.chains) * block);
    const int draws = trace_.draws();
    for (int step = 0; step < draws; ++step) {
      const std::size_t draw = past ? step : draws - 1 - step;
      float* point = &series[draw * trace_.chains * lanes];
      for (float* sum = sums.data(); sum != sums.data() + sums.size(); sum += block, point += lanes)
#pragma omp simd
        for (int k = 0; k < block; ++k) {
          point[to + k] = sum[k];
          sum[k] = lag_decay * sum[k] + point[from + k];
        }
    }
  }

  Trace trace_;
  Vector spreads_;
  Eigen::MatrixXf transposed_;  ///< the points, stored feature by feature
};

/// Extends a basis that is orthonormal under C, unless single precision sees nothing new in the pair.
void extend(std::vector<Pair>& basis, Pair pair) {
  const double before = pair.col(along).dot(pair.col(plain));
  for (const Pair& earlier : basis) pair -= pair.col(along).dot(earlier.col(plain)) * earlier;
  const double left = pair.col(along).dot(pair.col(plain));
  if (left > least_new_variance * before && left > least_variance * pair.col(along).squaredNorm())
    basis.emplace_back(pair * (1 / std::sqrt(left)));
}

/// The best pairs in the span of such a basis, best first (Rayleigh-Ritz).
std::vector<Pair> best_in(const std::vector<Pair>& basis) {
  const int size = static_cast<int>(basis.size());
  Matrix form = Matrix::Zero(size, size);
  for (int i = 0; i < size; ++i)
    for (int j = 0; j <= i; ++j) form(i, j) = basis[i].col(along).dot(basis[j].col(lagged));
  const Matrix mixtures = Spectrum(form).vectors;
  std::vector<Pair> best(std::min(size, block), Pair::Zero(basis.front().rows(), 3));
  for (int k = 0; k < std::ssize(best); ++k)
    for (int i = 0; i < size; ++i) best[k] += mixtures(size - 1 - k, i) * basis[i];
  return best;
}

std::vector<Vector> arbitrary_pairs(std::size_t size) {
  std::minstd_rand random;
  std::vector<Vector> directions(block, Vector::Zero(size));
  for (Vector& direction : directions)
    for (double& entry : direction) entry = std::uniform_real_distribution(-1.0, 1.0)(random);
  return directions;
}

std::vector<Vector> residuals_of(const std::vector<Pair>& pairs) {
  std::vector<Vector> residuals;
  for (const Pair& pair : pairs)
    residuals.emplace_back(pair.col(lagged) - pair.col(along).dot(pair.col(lagged)) * pair.col(plain));
  return residuals;
}

}  // namespace

std::vector<double> find_canonical_pairs(Trace points, std::span<const double> guesses) {
  const std::size_t size = std::size_t{2} * points.features;
  const Covariances covariances(std::move(points));
  std::vector<Vector> starts;
  for (; !guesses.empty(); guesses = guesses.subspan(size))
    starts.emplace_back(view(guesses.first(size)).cwiseProduct(covariances.spreads()));

  std::vector<double> found;
  const auto keep = [&](const Pair& pair) {
    for (const double entry : pair.col(along).cwiseQuotient(covariances.spreads())) found.push_back(entry);
  };
  std::vector<Pair> best;
  std::vector<Pair> previous = covariances.times(starts);
  for (int iteration = 0; iteration <= iterations; ++iteration) {
    std::vector<Pair> basis = best;
    for (Pair& pair : covariances.times(iteration == 0 ? arbitrary_pairs(size) : residuals_of(best)))
      extend(basis, std::move(pair));
    for (Pair& pair : previous) extend(basis, std::move(pair));
    if (basis.size() == best.size()) break;
    previous = std::exchange(best, best_in(basis));
    if (basis.size() >= size) break;
    if (std::ranges::count(early_stops, iteration) > 0) keep(best.front());
  }
  for (const Pair& pair : best)
    if (found.size() < block * size) keep(pair);
  return found;
}

Trace project(const Trace& points, std::span<const double> pairs) {
  const AlignedVector<float> series =
      times_panel(points.values, points.features, to_panels<float>(pairs, points.features, lanes));
  const int count = static_cast<int>(pairs.size() / points.features);
  const auto values = view(series.data(), std::ssize(series) / lanes, lanes).leftCols(count);
  return {points.chains, count, to_vector<float>(values), points.superchains};
}

}  // namespace inandout
