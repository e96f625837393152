#pragma once

#include <chrono>
#include <cstddef>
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
class Progress {
 public:
  explicit Progress(Control control = {}) : control_(std::move(control)) {}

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

/// While it lives, the long loops that run on its thread poll under its name, however deep they
/// lie.
class ProgressScope {
 public:
  /// Polls at once. The name must outlive the stage.
  ProgressScope(const Progress& progress, std::string_view name);
  ~ProgressScope();
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;

  void set_share(double share) { share_ = share; }

  /// Polls for this thread's innermost stage, unless that was done a moment ago. On a thread that has none,
  /// such as a worker, it does nothing, so a parallel task may call it.
  static void poll();
  /// The same for loops whose steps are too short to read the clock in each.
  static void poll_at(std::size_t step) {
    if (step % 256 == 255) poll();
  }

 private:
  const Progress& progress_;
  std::string_view name_;
  double share_ = -1;
  Stopwatch since_poll_;
  ProgressScope* outer_;
};

}  // namespace inandout
