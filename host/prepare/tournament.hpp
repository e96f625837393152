#pragma once

#include <algorithm>
#include <vector>

namespace inandout::prepare {

/// Finds the first of the items with the greatest key, in a time that goes with the changes since the last
/// call.
class Tournament {
 public:
  explicit Tournament(int items) : items_(items) {
    for (int count = items; count > 1;) winners_.emplace_back(count = (count + group - 1) / group, unknown);
  }

  void note_change(int item) {
    for (std::vector<int>& round : winners_) round[item /= group] = unknown;
  }

  /// There must be an item.
  int winner(const auto& key_of) { return winner_of(winners_.size(), 0, key_of); }

 private:
  static constexpr int group = 32;
  static constexpr int unknown = -1;

  int winner_of(std::size_t round, int match, const auto& key_of) {
    if (round == 0) return match;
    int& best = winners_[round - 1][match];
    if (best != unknown) return best;
    const int end =
        std::min((match + 1) * group, round == 1 ? items_ : static_cast<int>(winners_[round - 2].size()));
    for (int entrant = match * group; entrant < end; ++entrant)
      if (const int item = winner_of(round - 1, entrant, key_of);
          best == unknown || key_of(best) < key_of(item))
        best = item;
    return best;
  }

  int items_;
  std::vector<std::vector<int>> winners_;  ///< of each match of each round
};

}  // namespace inandout::prepare
