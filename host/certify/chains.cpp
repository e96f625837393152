#include "host/certify/chains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/certify/plan.hpp"
#include "inandout/error.hpp"

namespace inandout::certify {
namespace {

/// The trials of a range that a GPU's warp tries at once.
constexpr std::uint32_t range_width = 32;
constexpr std::uint32_t longest_range = 1024;
/// A step that has missed k times is searched this many times k further.
constexpr double search_growth = 16;
/// A chain fails at most half the time, so with true radii this has a chance of 2^-64.
constexpr double most_failures = 64;
/// Allows for an oracle that works in single precision.
constexpr double radius_tolerance = 1e-5;

/// For a point at this distance from the centre, about which the oracle's answer contradicts a radius.
[[noreturn]] void refuse_radius(double distance, double outer_radius) {
  const bool inner = distance < 1;
  throw InputError(fmt::format(
      "the {} radius is wrong: the oracle {} a point at {:.6g} times that from the centre",
      inner ? "inner" : "outer", inner ? "rejects" : "accepts", inner ? distance : distance / outer_radius));
}

}  // namespace

Chains::Chains(CertifiedWalker& walker, const Certificate& plan, const ChainJob& job)
    : walker_(walker),
      job_(job),
      rules_(phase_rules(plan)),
      width_(plan.dimension),
      outer_radius_(plan.outer_radius),
      centres_(job.rows * width_) {
  launch_.stream = {job.seed, 0, Purpose::draw};
  launch_.dimension = plan.dimension;
  launch_.max_trials = static_cast<double>(plan.max_trials);
  launch_.squared_radius = plan.truncation_radius * plan.truncation_radius;
  launch_.squared_inner_radius = std::pow(1 - radius_tolerance, 2);
  launch_.squared_outer_radius = std::pow((1 + radius_tolerance) * outer_radius_, 2);
  launch_.phases = rules_;
  for (int row = 0; row < job.rows; ++row)
    live_.push_back({static_cast<double>(job.first_row + row), 0, 0, rules_.front().steps, 0, 0, 0});
  for (const PhaseRule<double>& rule : rules_) steps_through_.push_back(all_steps_ += rule.steps);
  ends_.points.resize(centres_.size());
}

void Chains::run_round() {
  // Where one tick of every chain would be too long, the later chains wait.
  const std::size_t count =
      std::min(live_.size(), static_cast<std::size_t>(std::max(job_.trials_per_round, 64.0)));
  launch_.chains = std::span(live_).first(count);
  launch_.centres = std::span(centres_).first(count * width_);
  const double ticks = job_.trials_per_round / static_cast<double>(count);
  const int whole_ticks = static_cast<int>(std::clamp<double>(ticks, 1, job_.most_ticks));
  walker_.walk(launch_, whole_ticks);
  skip_misses(std::max(whole_ticks / 4, 32));
  retire();
  ++ends_.rounds;
}

double Chains::rows_done() const {
  double left = 0;
  for (const auto& chain : live_)
    left += all_steps_ - steps_through_[static_cast<int>(chain.phase)] + chain.steps_left;
  return job_.rows - left / all_steps_;
}

void Chains::transfer(Archive& archive) {
  archive(job_.first_row, job_.rows, live_, centres_, ends_.points, ends_.queries, ends_.failures);
}

void Chains::skip_misses(int long_step) {
  const auto is_long = [&](const ChainProgress<double>& chain) { return chain.draws >= long_step; };
  const auto waiting = static_cast<double>(std::ranges::count_if(launch_.chains, is_long));
  if (waiting == 0) return;
  double trials_left = search_share * job_.trials_per_round;
  const double allowance = std::clamp<double>(trials_left / waiting, range_width, 0x1p30);
  // A range must not take a lane longer than a walk may.
  const std::uint32_t range_length = std::min(longest_range, range_width * job_.most_ticks);

  std::vector<std::uint32_t> first_hits(launch_.chains.size());
  std::vector<TrialRange> pending;
  for (int index = 0; index < std::ssize(first_hits) && trials_left >= 1; ++index) {
    const ChainProgress<double>& chain = live_[index];
    if (!is_long(chain)) continue;
    // The last trial is left to the chain, which knows what to do if it misses.
    const auto count = static_cast<std::uint32_t>(
        std::min({search_growth * chain.draws, allowance, launch_.max_trials - chain.draws}));
    first_hits[index] = count;
    trials_left -= count;
    for (std::uint32_t begin = 0; begin < count; begin += range_length)
      pending.push_back({index, begin, std::min(begin + range_length, count)});
  }
  if (pending.empty()) return;
  std::ranges::stable_sort(pending, {}, &TrialRange::begin);
  walker_.search(launch_, pending, first_hits);
  for (std::size_t index = 0; index < first_hits.size(); ++index) {
    live_[index].position += first_hits[index];
    live_[index].draws += first_hits[index];
    live_[index].queries += first_hits[index];
  }
}

/// Collects the chains that are done, and closes the gaps so that no lane idles.
void Chains::retire() {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < live_.size(); ++index) {
    const ChainProgress<double> chain = live_[index];
    if (const double* centre = &centres_[index * width_]; chain.failures < 0)
      refuse_radius(std::sqrt(std::inner_product(centre, centre + width_, centre, 0.0)), outer_radius_);
    if (chain.failures > most_failures)
      throw InputError("a certified chain keeps failing, so the body is not convex or lacks its inner ball");
    double* to = &centres_[kept * width_];
    if (chain.steps_left > 0) {
      live_[kept++] = chain;
    } else {
      to = &ends_.points[(static_cast<std::int64_t>(chain.row) - job_.first_row) * width_];
      ends_.queries += static_cast<std::uint64_t>(chain.queries);
      ends_.failures += static_cast<std::uint64_t>(chain.failures);
    }
    if (to != &centres_[index * width_]) std::copy_n(&centres_[index * width_], width_, to);
  }
  live_.resize(kept);
  centres_.resize(kept * width_);
}

}  // namespace inandout::certify
