// Rows are tested against a small working set, which grows by the rows that cut deepest into it, as in the
// methods of Clarkson (1994, 1995). No row of the set is removed here, so no proof can rest on a removed row.
#include "host/prepare/sieve.hpp"

#include <algorithm>
#include <array>

#include "host/prepare/dual_simplex.hpp"
#include "host/prepare/half_spaces.hpp"

namespace inandout::prepare {
namespace {

/// With fewer rows than this for each dimension, the search that decides each one is as fast alone.
constexpr Index least_rows = 4096;
/// The first working set has this many rows for each dimension.
constexpr Index first_set = 16;
/// Each round multiplies the set by at most this, and takes at most one in so many of the open rows.
constexpr Index growth = 3;
constexpr Index least_run = 4;
/// Fewer open rows than this are left to the search that decides each one.
constexpr Index least_open = 1024;
/// A round is first tried on this many runs of neighbours.
constexpr Index pilot_runs = 16;
constexpr Index pilot_run = 8;
/// The rows of one task, which share a simplex.
constexpr Index block = 1024;
/// A test may cost this many times the worth of its row.
constexpr double patience = 2;

struct OpenRow {
  std::uint32_t direction;
  int row;
  double depth;  ///< its greatest height over the working set when last tested
};
constexpr double implied = -1;

/// The place of a row's direction on Morton's curve, along which neighbours tend to point the same way.
std::uint32_t morton_code(const VectorView& row) {
  constexpr int bits = 30;
  const double length = std::max(row.norm(), std::numeric_limits<double>::min());
  const Index levels = (bits + row.size() - 1) / row.size();
  std::array<std::uint32_t, bits> places{};
  for (Index j = 0; j < std::min<Index>(row.size(), bits); ++j)
    places[j] = std::min((1U << levels) - 1,
                         static_cast<std::uint32_t>(std::abs(row[j] / length + 1) * (1U << (levels - 1))));
  std::uint32_t code = 0;
  for (Index bit = 0, level = levels - 1; bit < bits; --level)
    for (Index j = 0; j < row.size() && bit < bits; ++j, ++bit) code = 2 * code + (places[j] >> level & 1);
  return code;
}

class Sieve {
 public:
  Sieve(const Matrix& rows, double radius) : rows_(rows), radius_(radius), open_(rows.rows()) {
    for (int row = 0; row < rows.rows(); ++row) {
      ProgressScope::poll_at(row);
      open_[row] = {morton_code(rows.row(row)), row, rows.row(row).norm()};
    }
    std::ranges::stable_sort(open_, {}, &OpenRow::direction);
  }

  /// Returns the rows that are left, in order.
  std::vector<int> run() {
    const double worth = worth_of_row(rows_.cols());
    while (std::ssize(open_) >= least_open) {
      promote(std::min(std::max(first_set * rows_.cols(), (growth - 1) * std::ssize(chosen_)),
                       std::ssize(open_) / least_run));
      const WorkingSet set(rows_, chosen_, radius_);
      const auto [share, work] = pilot(set);
      // A larger set may imply more rows, but a test against it costs more.
      if (work > worth) break;
      if (work > share * worth) continue;
      for_blocks(std::ssize(open_), block,
                 [&](Index first, Index count) { test(set, std::span(open_).subspan(first, count)); });
      std::erase_if(open_, [](const OpenRow& open) { return open.depth == implied; });
    }
    std::vector<int> left = chosen_;
    for (const OpenRow& open : open_) left.push_back(open.row);
    std::ranges::sort(left);
    return left;
  }

 private:
  /// Moves the deepest row of each of `count` runs of neighbours to the working set.
  void promote(Index count) {
    const auto start = [&](Index run) { return open_.begin() + run * std::ssize(open_) / count; };
    for (Index run = 0; run < count; ++run) {
      OpenRow& deepest = *std::ranges::max_element(start(run), start(run + 1), {}, &OpenRow::depth);
      chosen_.push_back(deepest.row);
      deepest.depth = implied;
    }
    std::erase_if(open_, [](const OpenRow& open) { return open.depth == implied; });
  }

  /// The share of the open rows that the set implies, and the work of one test, from a sample.
  std::pair<double, double> pilot(const WorkingSet& set) const {
    std::vector<OpenRow> sample;
    for (Index run = 0; run < pilot_runs; ++run)
      std::copy_n(open_.begin() + (2 * run + 1) * (std::ssize(open_) - pilot_run) / (2 * pilot_runs),
                  pilot_run, std::back_inserter(sample));
    keep_blas_serial();
    const double work = test(set, sample);
    const auto size = static_cast<double>(sample.size());
    return {std::ranges::count(sample, implied, &OpenRow::depth) / size, work / size};
  }

  /// Sets each row's depth, and returns the work.
  double test(const WorkingSet& set, std::span<OpenRow> rows) const {
    DualSimplex simplex(set);
    // Gathered first, so that the cache misses overlap.
    Matrix gathered(rows.size(), rows_.cols());
    for (Index k = 0; k < gathered.rows(); ++k) gathered.row(k) = rows_.row(rows[k].row);
    const double allowance = patience * worth_of_row(rows_.cols());
    for (Index k = 0; k < gathered.rows(); ++k)
      rows[k].depth = simplex.implies(gathered.row(k), allowance) ? implied : std::max(0.0, simplex.height());
    return simplex.work();
  }

  const Matrix& rows_;
  double radius_;
  std::vector<OpenRow> open_;  ///< in Morton's order
  std::vector<int> chosen_;
};

}  // namespace

bool favours_sieve(Index rows, Index dimension) {
  // A test takes at least d pivots, each of which prices the set.
  const auto least_work = static_cast<double>(first_set * dimension * dimension * dimension);
  return rows >= least_rows * dimension && least_work < worth_of_row(dimension);
}

std::vector<int> sift(const Matrix& rows, double radius, const Progress& progress) {
  const ProgressScope stage(progress, "removing redundant rows");
  return Sieve(rows, radius).run();
}

}  // namespace inandout::prepare
