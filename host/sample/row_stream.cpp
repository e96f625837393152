#include "host/sample/row_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/run/rows.hpp"
#include "kernels/parallel.hpp"

namespace inandout {
namespace {

constexpr std::int64_t rows_checked_against_input = 16;
/// A quarter of what warm-up promises.
constexpr double least_ess_share = 0.125;

}  // namespace

RowStream::RowStream(Batch& batch, const Polytope& polytope, const Frame& frame, const RowOrder& order,
                     Sink& sink, SampleReport& report)
    : batch_(batch),
      polytope_(polytope),
      frame_(frame),
      order_(order),
      sink_(sink),
      report_(report),
      block_rows_(
          std::max<std::int64_t>(values_per_block(order.on_gpu) / frame.variables() / batch.chains(), 2) *
          batch.chains()),
      goal_(order.min_ess > 0 ? whole_draws(std::max(static_cast<double>(order.rows), rows_for_ess()))
                              : order.rows),
      monitor_(frame, batch.chains(), std::max(order.rows, whole_draws(2 * rows_for_ess())),
               order.mixing_draws, order.slow_directions),
      counted_(batch.counters()) {}

std::int64_t RowStream::whole_draws(double rows) const {
  return static_cast<std::int64_t>(std::ceil(rows / batch_.chains())) * batch_.chains();
}

double RowStream::share_done(double share_of_block) const {
  return (static_cast<double>(drawn()) + share_of_block * static_cast<double>(next_count())) /
         static_cast<double>(goal_);
}

bool RowStream::next_block() {
  if (drawn() == goal_) deliver();
  Stopwatch clock;
  if (report_.rows == goal_ && !extend_goal()) {
    report_.seconds.sample += clock.seconds();
    wait_for_sink();
    return false;
  }
  const std::int64_t count = next_count();
  batch_.record(static_cast<int>((count + batch_.chains() - 1) / batch_.chains()), report_.thin);
  report_.seconds.sample += clock.seconds();
  deliver();

  clock.lap();
  monitor_.add_record(batch_, count);
  batch_.start_map_back({});
  under_way_ = count;
  report_.seconds.sample += clock.seconds();
  // A GPU copies the block while it draws the next. On the CPU it is ready, and still in cache.
  if (!order_.on_gpu) deliver();
  return true;
}

/// Diagnoses the block that is under way, if any, and hands it to the sink.
void RowStream::deliver() {
  if (under_way_ == 0) return;
  const Stopwatch clock;
  const std::size_t width = frame_.variables();
  const std::int64_t count = std::exchange(under_way_, 0);
  const auto block = batch_.finish_map_back().first(count * width);
  if (report_.rows == 0)
    check_feasible(polytope_, frame_, block.first(std::min(count, rows_checked_against_input) * width));
  monitor_.add(block);
  report_.rows += count;
  report_.seconds.sample += clock.seconds();

  wait_for_sink();
  if (report_.rows == goal_ || order_.writer_threads == 1) {
    sink_.write(block);
  } else {
    pending_ = std::async(std::launch::async, [this, block] {
      with_threads(order_.writer_threads, [&] { sink_.write(block); });
    });
  }
}

/// Rows that contradict what warm-up found cannot be trusted.
void RowStream::require_converged(const Monitor::Summary& summary) const {
  const auto rows = static_cast<double>(report_.rows);
  // Rows that the user asked to have close together count for less.
  const double closeness = std::max(order_.mixing_draws, 1.0);
  if (summary.stuck_share > 0.01)
    throw NotConverged(
        fmt::format("{} of {} chains got stuck while sampling", summary.stuck_chains, batch_.chains()));
  // The root allows for the noise of an ESS from few rows.
  if (const double apart = rows / closeness; summary.ess < least_ess_share * apart - 2 * std::sqrt(apart))
    throw NotConverged(fmt::format(
        "the chains mix far worse than during warm-up: {} rows have an ESS of {:.0f}", rows, summary.ess));
  if (summary.rhat - 1 > (max_rhat - 1) * closeness)
    throw NotConverged(fmt::format("the chains disagree: the rows have an R-hat of {:.3f}", summary.rhat));
}

/// Diagnoses the rows so far, and returns whether more are needed.
bool RowStream::extend_goal() {
  const Monitor::Summary summary = monitor_.summary();
  const auto rows = static_cast<double>(report_.rows);
  require_converged(summary);
  count_work();
  report_.ess = summary.ess;
  report_.stuck_chains = summary.stuck_chains;
  if (!std::isnan(summary.rhat)) report_.rhat = summary.rhat;
  if (summary.ess >= order_.min_ess) return false;
  goal_ = whole_draws(rows * std::min(1.02 * order_.min_ess / summary.ess, 2.0));
  return true;
}

void RowStream::count_work() {
  const Counters now = batch_.counters();
  report_.oracle_queries += now.queries - counted_.queries;
  report_.exhausted += now.rejections - counted_.rejections;
  counted_ = now;
}

void RowStream::wait_for_sink() {
  if (pending_.valid()) pending_.get();
}

void RowStream::flush() {
  deliver();
  wait_for_sink();
  count_work();
}

void RowStream::transfer(Archive& archive) {
  archive(goal_, report_.rows, report_.oracle_queries, report_.exhausted);
  monitor_.transfer(archive);
}

}  // namespace inandout
