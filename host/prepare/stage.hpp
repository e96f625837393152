#pragma once

#include <cstddef>
#include <string_view>

#include "host/common/watch.hpp"

namespace inandout::prepare {

/// While it lives, the long loops that run on its thread poll the watch under its name, however deep they
/// lie.
class Stage {
 public:
  /// Polls at once. The name must outlive the stage.
  Stage(const Watch& watch, std::string_view name);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  void set_share(double share) { share_ = share; }

  /// Polls for this thread's innermost stage, unless that was done a moment ago. On a thread that has none,
  /// such as a worker, it does nothing, so a parallel task may call it.
  static void poll();
  /// The same for loops whose steps are too short to read the clock in each.
  static void poll_at(std::size_t step) {
    if (step % 256 == 255) poll();
  }

 private:
  const Watch& watch_;
  std::string_view name_;
  double share_ = -1;
  Stopwatch since_poll_;
  Stage* outer_;
};

}  // namespace inandout::prepare
