// A row is needed if some point breaks it and no other. The search is for the nearest such point: it starts
// as a ray along the row's normal, which settles most facets of a rounded body, and it proves the row
// redundant by failing or by leaving the ball that holds the body.
#include "host/prepare/redundancy.hpp"

#include <algorithm>
#include <cmath>

#include "host/prepare/nearest_point.hpp"
#include "kernels/cpu/parallel.hpp"

namespace inandout::prepare {
namespace {

/// A row that cuts off no more than this share of its offset is redundant.
constexpr double margin = 1e-10;
/// Searches advance together in teams, so that checking their points is one matrix product.
constexpr std::size_t team = 32;
constexpr std::size_t wave = 8 * team;
/// A multiplication costs this much less in a matrix product than elsewhere.
constexpr double product_discount = 0.2;

struct HalfSpaces {
  Matrix normals;
  Vector offsets;
  std::vector<int> rows;  ///< their numbers in the region
};

struct Verdict {
  bool redundant = false;
  std::vector<int> reasons;  ///< the rows that imply it
  double work = 0;
};

class Pruner {
 public:
  Pruner(const Region& region, double radius, const Watch& watch)
      : region_(region),
        radius_(radius),
        watch_(watch),
        removed_(region.rows()),
        budget_(5e9 + 20.0 * region.rows() * region.dimension() * region.dimension()) {}

  /// Tests the rows, nearest first, against those kept before them: cheap where few of many are facets.
  void sift(const std::vector<int>& rows) {
    for (std::size_t first = wave; first < rows.size() && budget_ > 0; first += wave)
      test_wave(std::span(rows).subspan(first, std::min(wave, rows.size() - first)),
                half_spaces(std::span(rows).first(first)));
  }

  /// Tests the rows, farthest first, against all others.
  void settle(const std::vector<int>& rows) {
    std::vector<int> queue = remaining(rows);
    std::ranges::reverse(queue);
    for (std::size_t first = 0; first < queue.size() && budget_ > 0;) {
      const std::size_t count = std::min(wave, queue.size() - first);
      const std::vector<int> again = test_wave(std::span(queue).subspan(first, count), half_spaces(rows));
      queue.insert(queue.end(), again.begin(), again.end());
      first += count;
    }
  }

  std::vector<int> remaining(std::span<const int> rows) const {
    std::vector<int> result;
    std::ranges::copy_if(rows, std::back_inserter(result), [&](int row) { return !removed_[row]; });
    return result;
  }

 private:
  HalfSpaces half_spaces(std::span<const int> rows) const {
    std::vector<int> kept = remaining(rows);
    return {select(region_.normals, kept), select(region_.slacks, kept), std::move(kept)};
  }

  /// Returns the rows to test again, because a row that implied them has just been removed.
  std::vector<int> test_wave(std::span<const int> rows, const HalfSpaces& others) {
    watch_.poll("removing redundant rows");
    std::vector<Verdict> verdicts(rows.size());
    parallel_for((rows.size() + team - 1) / team, [&](std::size_t index) {
      const std::size_t count = std::min(team, rows.size() - index * team);
      test_team(rows.subspan(index * team, count), others, std::span(verdicts).subspan(index * team, count));
    });
    std::vector<int> again;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      budget_ -= verdicts[k].work;
      if (!verdicts[k].redundant) continue;
      if (std::ranges::any_of(verdicts[k].reasons, [&](int row) { return removed_[row]; })) {
        again.push_back(rows[k]);
      } else {
        removed_[rows[k]] = true;
      }
    }
    return again;
  }

  void test_team(std::span<const int> rows, const HalfSpaces& others, std::span<Verdict> verdicts) const {
    const int d = region_.dimension();
    std::vector<NearestPoint> searches(rows.size(), NearestPoint(d));
    for (std::size_t k = 0; k < rows.size(); ++k) {
      Vector outward(region_.normals[rows[k]].begin(), region_.normals[rows[k]].end());
      scale(outward, -1);
      searches[k].add(outward, -(1 + margin) * region_.slacks[rows[k]], rows[k]);
    }
    const double check_work = product_discount * others.normals.rows * (d + 32);
    for (std::vector<int> open = indices(rows.size()); !open.empty();) {
      Matrix points(static_cast<int>(open.size()), d);
      for (int i = 0; i < points.rows; ++i) std::ranges::copy(searches[open[i]].point(), points[i].begin());
      const Matrix heights = times_transposed(points, others.normals);
      std::vector<int> still_open;
      for (int i = 0; i < points.rows; ++i) {
        const int k = open[i];
        verdicts[k].work += check_work;
        if (advance(searches[k], rows[k], heights[i], others, verdicts[k]) &&
            verdicts[k].work + searches[k].work() < budget_ / wave)
          still_open.push_back(k);
      }
      open = std::move(still_open);
    }
    for (std::size_t k = 0; k < rows.size(); ++k) verdicts[k].work += searches[k].work();
  }

  /// Moves the search into the half-spaces that its point breaks most. False once there is a verdict.
  bool advance(NearestPoint& search, int row, std::span<const double> heights, const HalfSpaces& others,
               Verdict& verdict) const {
    const auto breaks = [&](double height, int other) {
      return height > (1 + margin / 16) * others.offsets[other];
    };
    std::vector<std::pair<double, int>> broken;
    for (int other = 0; other < others.normals.rows; ++other)
      if (breaks(heights[other], other) && others.rows[other] != row)
        broken.emplace_back(others.offsets[other] - heights[other], other);
    const auto worst_end = broken.begin() + std::min<std::ptrdiff_t>(8, std::ssize(broken));
    std::partial_sort(broken.begin(), worst_end, broken.end());
    bool moved = false;
    for (const auto& [slack, other] : std::span(broken.begin(), worst_end)) {
      if (!breaks(dot(others.normals[other], search.point()), other)) continue;
      moved = true;
      if (search.add(others.normals[other], others.offsets[other], others.rows[other]) &&
          !(norm(search.point()) > radius_))
        continue;
      verdict.redundant = true;
      verdict.reasons = search.labels();
      verdict.reasons.push_back(others.rows[other]);
      return false;
    }
    return moved;
  }

  const Region& region_;
  double radius_;
  const Watch& watch_;
  std::vector<bool> removed_;
  double budget_;
};

}  // namespace

void remove_redundant_rows(Region& region, double radius, const Watch& watch) {
  for (int i = 0; i < region.rows(); ++i) {
    const double length = norm(region.normals[i]);
    scale(region.normals[i], 1 / length);
    region.slacks[i] /= length;
  }
  std::vector<int> rows = indices(region.rows());
  std::ranges::stable_sort(rows, {}, [&](int row) { return region.slacks[row]; });
  Pruner pruner(region, radius, watch);
  if (region.rows() > 8 * region.dimension()) pruner.sift(rows);
  pruner.settle(rows);
  region.keep_rows(pruner.remaining(indices(region.rows())));
}

}  // namespace inandout::prepare
