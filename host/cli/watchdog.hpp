#pragma once

#include <thread>

namespace inandout::cli {

/// Makes Ctrl-C and SIGTERM ask for a clean stop, and a closed pipe an ordinary write error.
void catch_signals();
bool is_stop_requested();

/// Ends the process where a stop request or the time limit is not heeded in time, as while a write to a pipe
/// stalls or another library is at work. It leaves no partial output, and a checkpoint is safe at any moment.
class Watchdog {
 public:
  explicit Watchdog(double max_seconds);

 private:
  std::jthread thread_;
};

}  // namespace inandout::cli
