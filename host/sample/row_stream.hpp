#pragma once

#include <algorithm>
#include <future>

#include "host/sample/monitor.hpp"
#include "inandout/sample.hpp"
#include "kernels/batch.hpp"

namespace inandout {

/// What one call to `Sampler::draw` asks of chains that are warmed up.
struct RowOrder {
  std::int64_t rows = 0;
  double min_ess = 0;
  double mixing_draws = 1;  ///< see `Monitor`
  bool on_gpu = false;
  /// With any but 1, the sink takes each block on another thread while the next is drawn.
  int writer_threads = 0;
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets an order leave this out
  std::span<const double> slow_directions = {};  ///< see `Monitor`
};

/// Draws blocks of rows, diagnoses them and hands them to a sink, in memory that does not grow with their
/// number.
class RowStream {
 public:
  RowStream(Batch& batch, const Polytope& polytope, const Frame& frame, const RowOrder& order, Sink& sink,
            SampleReport& report);

  /// Draws one block; false where the order was already met.
  bool next_block();
  /// For progress reports.
  double share_done(double share_of_block) const;
  /// Returns once the sink and the report have all that was drawn.
  void flush();
  /// Saves or loads the state of a stream that is flushed.
  void transfer(Archive& archive);

 private:
  std::int64_t whole_draws(double rows) const;
  double rows_for_ess() const { return order_.min_ess * std::max(order_.mixing_draws, 1.0); }
  std::int64_t drawn() const { return report_.rows + under_way_; }
  std::int64_t next_count() const { return std::min(block_rows_, goal_ - drawn()); }
  void deliver();
  void require_converged(const Monitor::Summary& summary) const;
  bool extend_goal();
  void count_work();
  void wait_for_sink();

  Batch& batch_;
  const Polytope& polytope_;
  const Frame& frame_;
  RowOrder order_;
  Sink& sink_;
  SampleReport& report_;
  std::int64_t block_rows_;
  std::int64_t goal_;
  std::int64_t under_way_ = 0;  ///< rows that are drawn but have not reached the host
  Monitor monitor_;
  Counters counted_;
  std::future<void> pending_;
};

}  // namespace inandout
