// A row is needed if some point breaks it and no other. The search is for the nearest such point: it starts
// as a ray along the row's normal, which settles most facets of a rounded body, and it proves the row
// redundant by failing or by leaving the ball that holds the body. As in the method of Clarkson (1994), a
// search holds only the few rows that it has met.
#include "host/prepare/redundancy.hpp"

#include <algorithm>
#include <ranges>

#include "host/prepare/nearest_point.hpp"

namespace inandout::prepare {
namespace {

/// Trials advance together in waves, so that checking their points is one matrix product.
constexpr double largest_wave = 256;
constexpr double most_heights_in_wave = 2e6;
/// Work is counted in multiplications.
constexpr double most_work_in_trial = 5e8;
constexpr double most_work_in_wave = 4e9;
/// The whole search may spend this, plus the cost of one round of rounding.
constexpr double first_budget = 8e9;
/// The search goes on only while it repays itself. It starts with enough credit to settle a small body, and
/// earns the worth of each row removed.
constexpr double first_credit = 1e9;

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

class Pruner {
 public:
  Pruner(HalfSpaces& rows, double radius)
      : rows_(rows),
        radius_(radius),
        open_(rows.count(), true),
        removed_(rows.count()),
        budget_(first_budget + 2.0 * rows.count() * rows.dimension() * rows.dimension()) {}

  /// Each pass shares the budget that is left among the open rows, so a few hard ones cannot starve the rest.
  void run(const Progress& progress) {
    for (double previous = 0; worthwhile(); previous = allowance_) {
      std::vector<int> rows = indices_where(rows_.count(), [&](int row) { return open_[row]; });
      if (rows.empty()) return;
      allowance_ = std::min(most_work_in_trial, budget_ / static_cast<double>(rows.size()));
      if (allowance_ < 2 * previous) return;
      run_pass(std::move(rows), progress);
      compact();
    }
  }

 private:
  bool worthwhile() const { return budget_ > 0 && credit_ > 0; }

  /// Tests the rows farthest first, so that removing some leaves the numbers of those to come unchanged.
  void run_pass(std::vector<int> queue, const Progress& progress) {
    const auto total = static_cast<double>(queue.size());
    ProgressScope stage(progress, "removing redundant rows");
    while (!queue.empty() && worthwhile()) {
      stage.set_share(1 - static_cast<double>(queue.size()) / total);
      const auto wave = static_cast<std::size_t>(
          std::min({largest_wave, most_work_in_wave / allowance_, 8 + most_heights_in_wave / rows_.count()}));
      const std::size_t left = queue.size() - std::min(wave, queue.size());
      const std::vector<int> again = test_wave(std::span(queue).subspan(left));
      queue.resize(left);
      queue.insert(queue.end(), again.begin(), again.end());
      if (again.empty() && removed_count_ > rows_.count() / 8) compact();
    }
  }

  void compact() {
    const std::vector<int> kept = indices_where(rows_.count(), [&](int row) { return !removed_[row]; });
    if (std::ssize(kept) == rows_.count()) return;
    rows_.keep(kept);
    open_ = select(open_, kept);
    removed_.assign(kept.size(), false);
    removed_count_ = 0;
  }

  /// Returns the rows to test again, because a row that implied them has just been removed.
  std::vector<int> test_wave(std::span<const int> rows) {
    std::vector<Trial> trials;
    for (const int row : rows) trials.push_back({row, {}});
    run_trials(trials);
    std::vector<int> again;
    for (const Trial& trial : std::views::reverse(trials)) {
      budget_ -= trial.work;
      credit_ -= trial.work;
      if (std::ranges::any_of(trial.reasons, [&](int row) { return removed_[row]; })) {
        again.push_back(trial.row);
      } else {
        removed_[trial.row] = !trial.reasons.empty();
        open_[trial.row] = trial.abandoned;
        if (!removed_[trial.row]) continue;
        credit_ += worth_of_row(rows_.dimension());
        ++removed_count_;
      }
    }
    return again;
  }

  /// The nearest few rows imply most of the redundant ones, so the others are brought in by stages.
  void run_trials(std::span<Trial> trials) const {
    std::vector<Search> searches;
    for (Trial& trial : trials) {
      searches.push_back({&trial, NearestPoint(rows_.dimension())});
      searches.back().nearest.add(-rows_.normal(trial.row),
                                  -(1 + redundancy_margin) * rows_.offset(trial.row), trial.row);
    }
    for (int stage = 256 + 4 * rows_.dimension();; stage *= 4) {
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
      if (stage >= rows_.count()) break;
    }
    for (const Search& search : searches) search.trial->work += search.nearest.work();
  }

  /// Checks the points against the first rows, and returns the searches that had to move and are undecided.
  std::vector<Search*> check(const std::vector<Search*>& searches, int stage) const {
    Matrix points(searches.size(), rows_.dimension());
    for (Index k = 0; k < points.rows(); ++k) points.row(k) = searches[k]->nearest.point();
    const double farthest = points.rowwise().norm().maxCoeff();
    std::vector<Search*> moved = searches;
    const double work = rows_.measure(points, std::min(stage, rows_.count_within(farthest)),
                                      [&](std::size_t k, const VectorView& heights) {
                                        if (!advance(*searches[k], heights)) moved[k] = nullptr;
                                      });
    for (const Search* search : searches) search->trial->work += work;
    std::erase(moved, nullptr);
    return moved;
  }

  /// Moves the point into the half-spaces that it breaks most. False if there is no more to do.
  bool advance(Search& search, const VectorView& heights) const {
    ProgressScope::poll();
    Trial& trial = *search.trial;
    NearestPoint& nearest = search.nearest;
    const auto breaks = [&](double height, int row) {
      return height > (1 + redundancy_margin / 16) * rows_.offset(row);
    };
    std::vector<std::pair<double, int>> broken;
    for (int row = 0; row < std::ssize(heights); ++row)
      if (breaks(heights[row], row) && row != trial.row && !removed_[row])
        broken.emplace_back(rows_.offset(row) - heights[row], row);
    const auto worst_end =
        broken.begin() + std::min<std::ptrdiff_t>(8 + rows_.dimension() / 16, std::ssize(broken));
    std::partial_sort(broken.begin(), worst_end, broken.end());
    bool moved = false;
    for (const auto& [slack, row] : std::span(broken.begin(), worst_end)) {
      if (!breaks(rows_.normal(row).dot(nearest.point()), row)) continue;
      moved = true;
      if (nearest.add(rows_.normal(row), rows_.offset(row), row) && !(nearest.point().norm() > radius_))
        continue;
      trial.reasons = nearest.labels();
      trial.reasons.push_back(row);
      return false;
    }
    return moved;
  }

  HalfSpaces& rows_;
  double radius_;
  std::vector<bool> open_;
  std::vector<bool> removed_;
  int removed_count_ = 0;
  double budget_;
  double credit_ = first_credit;
  double allowance_ = 0;  ///< for each trial of this pass
};

}  // namespace

std::vector<int> needed_rows(HalfSpaces rows, double radius, const Progress& progress) {
  Pruner(rows, radius).run(progress);
  std::vector<int> labels = rows.labels();
  std::ranges::sort(labels);
  return labels;
}

}  // namespace inandout::prepare
