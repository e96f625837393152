// A row is needed if some point breaks it and no other. The search is for the nearest such point: it starts
// as a ray along the row's normal, which settles most facets of a rounded body, and it proves the row
// redundant by failing or by leaving the ball that holds the body.
#include "host/prepare/redundancy.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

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

/// The search for a point that breaks one row alone.
struct Trial {
  int row;
  NearestPoint search;
  std::vector<int> reasons;  ///< if there are any, the rows that make it redundant
  double checking_work = 0;

  double work() const { return checking_work + search.work(); }
};

/// Takes a region whose rows are of unit length, nearest first.
class Pruner {
 public:
  Pruner(Region& region, double radius)
      : region_(region),
        radius_(radius),
        removed_(region.rows()),
        budget_(1e10 + 10.0 * region.rows() * region.dimension() * region.dimension()) {}

  /// Tests the rows farthest first, as those are the likeliest to go.
  void run(const Watch& watch) {
    const double total = region_.rows();
    std::vector<int> queue = indices(region_.rows());
    while (!queue.empty() && budget_ > 0) {
      watch.poll("removing redundant rows", 1 - static_cast<double>(queue.size()) / total);
      const std::size_t left = queue.size() - std::min(wave, queue.size());
      const std::vector<int> again = test_wave(std::span(queue).subspan(left));
      queue.resize(left);
      queue.insert(queue.end(), again.begin(), again.end());
      // Compacting renumbers only rows already tested, so it must wait until none is queued again.
      if (again.empty() && std::ranges::count(removed_, true) > region_.rows() / 8) compact();
    }
    compact();
  }

 private:
  void compact() {
    std::vector<int> kept = indices(region_.rows());
    std::erase_if(kept, [&](int row) { return removed_[row]; });
    region_.keep_rows(kept);
    removed_.assign(kept.size(), false);
  }

  /// Returns the rows to test again, because a row that implied them has just been removed.
  std::vector<int> test_wave(std::span<const int> rows) {
    std::vector<Trial> trials;
    for (const int row : rows) trials.push_back({row, NearestPoint(region_.dimension()), {}});
    parallel_for((rows.size() + team - 1) / team, [&](std::size_t index) {
      test_team(std::span(trials).subspan(index * team, std::min(team, rows.size() - index * team)));
    });
    std::vector<int> again;
    for (const Trial& trial : std::views::reverse(trials)) {
      budget_ -= trial.work();
      if (std::ranges::any_of(trial.reasons, [&](int row) { return removed_[row]; })) {
        again.push_back(trial.row);
      } else {
        removed_[trial.row] = !trial.reasons.empty();
      }
    }
    return again;
  }

  /// The nearest few rows imply most of the redundant ones, so the others are brought in by stages.
  void test_team(std::span<Trial> trials) const {
    for (Trial& trial : trials) {
      Vector outward(region_.normals[trial.row].begin(), region_.normals[trial.row].end());
      scale(outward, -1);
      trial.search.add(outward, -(1 + margin) * region_.slacks[trial.row], trial.row);
    }
    for (int stage = 256 + 4 * region_.dimension();; stage *= 4) {
      std::vector<Trial*> open;
      for (Trial& trial : trials)
        if (trial.reasons.empty()) open.push_back(&trial);
      while (!open.empty()) open = check(open, stage);
      if (stage >= region_.rows()) return;
    }
  }

  /// Checks the points against the first rows, and returns the trials that had to move and are undecided.
  std::vector<Trial*> check(const std::vector<Trial*>& trials, int stage) const {
    Matrix points(static_cast<int>(trials.size()), region_.dimension());
    double farthest = 0;
    for (int k = 0; k < points.rows; ++k) {
      std::ranges::copy(trials[k]->search.point(), points[k].begin());
      farthest = std::max(farthest, norm(points[k]));
    }
    const auto in_reach = std::ranges::upper_bound(region_.slacks, farthest) - region_.slacks.begin();
    const Matrix heights = times_transposed(points, region_.normals, std::min<int>(stage, in_reach));
    std::vector<Trial*> open;
    for (int k = 0; k < points.rows; ++k) {
      Trial& trial = *trials[k];
      trial.checking_work += product_discount * heights.columns * (points.columns + 32);
      if (advance(trial, heights[k]) && trial.work() < budget_ / team) open.push_back(&trial);
    }
    return open;
  }

  /// Moves the search into the half-spaces that its point breaks most. False if there is no more to do.
  bool advance(Trial& trial, std::span<const double> heights) const {
    const auto breaks = [&](double height, int row) {
      return height > (1 + margin / 16) * region_.slacks[row];
    };
    std::vector<std::pair<double, int>> broken;
    for (int row = 0; row < std::ssize(heights); ++row)
      if (breaks(heights[row], row) && row != trial.row && !removed_[row])
        broken.emplace_back(region_.slacks[row] - heights[row], row);
    const auto worst_end = broken.begin() + std::min<std::ptrdiff_t>(8, std::ssize(broken));
    std::partial_sort(broken.begin(), worst_end, broken.end());
    bool moved = false;
    for (const auto& [slack, row] : std::span(broken.begin(), worst_end)) {
      if (!breaks(dot(region_.normals[row], trial.search.point()), row)) continue;
      moved = true;
      if (trial.search.add(region_.normals[row], region_.slacks[row], row) &&
          !(norm(trial.search.point()) > radius_))
        continue;
      trial.reasons = trial.search.labels();
      trial.reasons.push_back(row);
      return false;
    }
    return moved;
  }

  Region& region_;
  double radius_;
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
  region.keep_rows(rows);
  Pruner(region, radius).run(watch);
  rows = indices(region.rows());
  std::ranges::sort(rows, {}, [&](int row) { return region.labels[row]; });
  region.keep_rows(rows);
}

}  // namespace inandout::prepare
