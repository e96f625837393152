#pragma once

#include <cstddef>
#include <limits>

#include "host/common/progress.hpp"

namespace inandout::formats {

/// Polls a `Control` while a file is read, however often it is called.
class Pulse {
 public:
  explicit Pulse(const Control& control = {}) : progress_(control) {}

  /// For work that takes a millisecond or so, and for waiting.
  void poll() {
    const double now = clock_.seconds();
    if (now < polled_at_ + 0.02) return;
    polled_at_ = now;
    progress_.poll("reading");
  }

  /// For each word or line, where even reading the clock would cost too much.
  void tick() {
    if (++ticks_ % 1024 == 0) poll();
  }

 private:
  Progress progress_;
  Stopwatch clock_;
  double polled_at_ = -std::numeric_limits<double>::infinity();
  std::size_t ticks_ = 0;
};

}  // namespace inandout::formats
