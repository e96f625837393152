#pragma once

#include <chrono>
#include <string_view>

#include "inandout/control.hpp"

namespace inandout {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// The seconds since the last lap.
  double lap() {
    const double elapsed = seconds();
    start_ = Clock::now();
    return elapsed;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Applies a `Control` to one call: its progress reports, its stop request and its time limit.
class Watch {
 public:
  explicit Watch(Control control = {}) : control_(std::move(control)) {}

  /// Reports progress, then throws `Interrupted` or `NotConverged` if the call must end.
  /// Call it from the thread that started the work, several times a second.
  void poll(std::string_view stage, double share = -1) const;

  /// Passes the text to `Control::on_warning`. Call it from the same thread.
  void warn(std::string_view text) const;

  double seconds_left() const { return control_.max_seconds - clock_.seconds(); }

 private:
  Control control_;
  Stopwatch clock_;
};

}  // namespace inandout
