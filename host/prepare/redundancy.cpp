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
/// Trials advance together in teams, so that checking their points is one matrix product.
constexpr int largest_team = 32;
constexpr std::size_t teams_in_wave = 8;
/// Work is counted in multiplications. One costs this much less in a matrix product than elsewhere.
constexpr double product_discount = 0.2;
constexpr double most_work_in_team = 5e8;

/// The search for a point that breaks one row alone.
struct Trial {
  int row;
  std::vector<int> reasons;  ///< if there are any, the rows that make it redundant
  double work = 0;
  bool abandoned = false;
};

struct Search {
  Trial* trial;
  NearestPoint nearest;
};

/// Takes a region whose rows are of unit length, nearest first.
class Pruner {
 public:
  Pruner(Region& region, double radius)
      : region_(region),
        radius_(radius),
        open_(region.rows(), true),
        removed_(region.rows()),
        budget_(8e9 + 2.0 * region.rows() * region.dimension() * region.dimension()) {}

  /// Each pass shares the budget that is left among the open rows, so a few hard ones cannot starve the rest.
  void run(const Watch& watch) {
    for (double previous = 0; budget_ > 0; previous = allowance_) {
      std::vector<int> rows = indices(region_.rows());
      std::erase_if(rows, [&](int row) { return !open_[row]; });
      if (rows.empty()) return;
      allowance_ = std::min(most_work_in_team, budget_ / static_cast<double>(rows.size()));
      if (allowance_ < 2 * previous) return;
      run_pass(std::move(rows), watch);
      compact();
    }
  }

 private:
  /// Tests the rows farthest first, so that removing some leaves the numbers of those to come unchanged.
  void run_pass(std::vector<int> queue, const Watch& watch) {
    const auto total = static_cast<double>(queue.size());
    const std::size_t team = std::min<double>(largest_team, most_work_in_team / allowance_);
    while (!queue.empty() && budget_ > 0) {
      watch.poll("removing redundant rows", 1 - static_cast<double>(queue.size()) / total);
      const std::size_t left = queue.size() - std::min(team * teams_in_wave, queue.size());
      const std::vector<int> again = test_wave(std::span(queue).subspan(left), team);
      queue.resize(left);
      queue.insert(queue.end(), again.begin(), again.end());
      if (again.empty() && std::ranges::count(removed_, true) > region_.rows() / 8) compact();
    }
  }

  void compact() {
    std::vector<int> kept = indices(region_.rows());
    std::erase_if(kept, [&](int row) { return removed_[row]; });
    region_.keep_rows(kept);
    open_ = select(open_, kept);
    removed_.assign(kept.size(), false);
  }

  /// Returns the rows to test again, because a row that implied them has just been removed.
  std::vector<int> test_wave(std::span<const int> rows, std::size_t team) {
    std::vector<Trial> trials;
    for (const int row : rows) trials.push_back({row, {}});
    parallel_for((rows.size() + team - 1) / team, [&](std::size_t index) {
      test_team(std::span(trials).subspan(index * team, std::min(team, rows.size() - index * team)));
    });
    std::vector<int> again;
    for (const Trial& trial : std::views::reverse(trials)) {
      budget_ -= trial.work;
      if (std::ranges::any_of(trial.reasons, [&](int row) { return removed_[row]; })) {
        again.push_back(trial.row);
      } else {
        removed_[trial.row] = !trial.reasons.empty();
        open_[trial.row] = trial.abandoned;
      }
    }
    return again;
  }

  /// The nearest few rows imply most of the redundant ones, so the others are brought in by stages.
  void test_team(std::span<Trial> trials) const {
    std::vector<Search> searches;
    for (Trial& trial : trials) {
      Vector outward(region_.normals[trial.row].begin(), region_.normals[trial.row].end());
      scale(outward, -1);
      searches.push_back({&trial, NearestPoint(region_.dimension())});
      searches.back().nearest.add(outward, -(1 + margin) * region_.slacks[trial.row], trial.row);
    }
    for (int stage = 256 + 4 * region_.dimension();; stage *= 4) {
      std::vector<Search*> moving;
      for (Search& search : searches)
        if (search.trial->reasons.empty()) moving.push_back(&search);
      while (true) {
        for (const Search* search : moving)
          search->trial->abandoned = search->trial->work + search->nearest.work() > allowance_;
        std::erase_if(moving, [](const Search* search) { return search->trial->abandoned; });
        if (moving.empty()) break;
        moving = check(moving, stage);
      }
      if (stage >= region_.rows()) break;
    }
    for (const Search& search : searches) search.trial->work += search.nearest.work();
  }

  /// Checks the points against the first rows, and returns the searches that had to move and are undecided.
  std::vector<Search*> check(const std::vector<Search*>& searches, int stage) const {
    Matrix points(static_cast<int>(searches.size()), region_.dimension());
    double farthest = 0;
    for (int k = 0; k < points.rows; ++k) {
      std::ranges::copy(searches[k]->nearest.point(), points[k].begin());
      farthest = std::max(farthest, norm(points[k]));
    }
    const auto in_reach = std::ranges::upper_bound(region_.slacks, farthest) - region_.slacks.begin();
    const Matrix heights = times_transposed(points, region_.normals, std::min<int>(stage, in_reach));
    std::vector<Search*> moved;
    for (int k = 0; k < points.rows; ++k) {
      Trial& trial = *searches[k]->trial;
      trial.work += (product_discount + 1.0 / points.rows) * heights.columns * (points.columns + 32);
      if (advance(trial, searches[k]->nearest, heights[k])) moved.push_back(searches[k]);
    }
    return moved;
  }

  /// Moves the point into the half-spaces that it breaks most. False if there is no more to do.
  bool advance(Trial& trial, NearestPoint& nearest, std::span<const double> heights) const {
    const auto breaks = [&](double height, int row) {
      return height > (1 + margin / 16) * region_.slacks[row];
    };
    std::vector<std::pair<double, int>> broken;
    for (int row = 0; row < std::ssize(heights); ++row)
      if (breaks(heights[row], row) && row != trial.row && !removed_[row])
        broken.emplace_back(region_.slacks[row] - heights[row], row);
    const auto worst_end =
        broken.begin() + std::min<std::ptrdiff_t>(8 + region_.dimension() / 16, std::ssize(broken));
    std::partial_sort(broken.begin(), worst_end, broken.end());
    bool moved = false;
    for (const auto& [slack, row] : std::span(broken.begin(), worst_end)) {
      if (!breaks(dot(region_.normals[row], nearest.point()), row)) continue;
      moved = true;
      if (nearest.add(region_.normals[row], region_.slacks[row], row) && !(norm(nearest.point()) > radius_))
        continue;
      trial.reasons = nearest.labels();
      trial.reasons.push_back(row);
      return false;
    }
    return moved;
  }

  Region& region_;
  double radius_;
  std::vector<bool> open_;
  std::vector<bool> removed_;
  double budget_;
  double allowance_ = 0;  ///< for each trial of this pass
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
