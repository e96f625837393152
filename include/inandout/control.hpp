#pragma once

#include <functional>
#include <limits>
#include <string_view>

namespace inandout {

/// How a long call runs. Nothing here changes its result. Callbacks run on the calling thread.
struct Control {
  int threads = 0;  ///< 0 takes every core
  double max_seconds = std::numeric_limits<double>::infinity();
  /// Told the current stage and its share done, or a negative share where that is unknown.
  std::function<void(std::string_view stage, double share)> on_progress;
  /// Asked often; on true the call throws `Interrupted`.
  std::function<bool()> should_stop;
  /// Told what the user should know though the call goes on, such as why a GPU was passed over.
  std::function<void(std::string_view text)> on_warning = nullptr;
};

}  // namespace inandout
