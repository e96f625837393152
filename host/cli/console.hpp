#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>

#include "host/cli/watchdog.hpp"
#include "host/common/progress.hpp"
#include "host/common/report_json.hpp"

namespace inandout::cli {

/// The options that every command takes.
struct CommonOptions {
  bool json = false;
  bool quiet = false;
  int threads = 0;
  double max_seconds = Control().max_seconds;
};

/// Everything that a command tells its user: progress and summaries on standard error, JSON on standard
/// output.
class Console {
 public:
  explicit Console(const CommonOptions& options);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_progress(); }

  /// For the next call into the library, with the time that is left.
  Control control();

  void say(const std::string& summary);
  /// Shown even with --quiet, from any thread, and only once. An empty warning is none.
  void warn(const std::string& warning);
  /// Prints a command's result: as JSON if that was asked for, otherwise as text.
  void answer(const Json& report, const std::string& text);

 private:
  void show_progress(std::string_view stage, double share);
  void log_progress(std::string_view stage, double share);
  void clear_progress();

  CommonOptions options_;
  Watchdog watchdog_;
  bool on_terminal_;
  Stopwatch clock_;
  double last_shown_ = 0;
  std::atomic<bool> showing_ = false;
  std::mutex warning_mutex_;
  std::set<std::string> warned_;
};

}  // namespace inandout::cli
