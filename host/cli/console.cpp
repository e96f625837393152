#include "host/cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "inandout/error.hpp"

namespace inandout::cli {
namespace {

/// A log gets a line each time that the run has grown this much longer, within these seconds of the last.
constexpr double log_growth = 0.5;
constexpr double least_log_gap = 10;
constexpr double most_log_gap = 600;

}  // namespace

Console::Console(const CommonOptions& options)
    : options_(options), watchdog_(options.max_seconds), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Control Console::control() {
  Control control{options_.threads, options_.max_seconds - clock_.seconds(), {}, is_stop_requested};
  control.on_warning = [this](std::string_view text) { warn(std::string(text)); };
  if (!options_.quiet)
    control.on_progress =
        std::bind_front(on_terminal_ ? &Console::show_progress : &Console::log_progress, this);
  return control;
}

void Console::say(const std::string& summary) {
  clear_progress();
  if (!options_.quiet) fmt::print(stderr, "{}\n", summary);
}

void Console::warn(const std::string& warning) {
  if (warning.empty()) return;
  const std::scoped_lock lock(warning_mutex_);
  if (!warned_.insert(warning).second) return;
  clear_progress();
  fmt::print(stderr, "inandout: warning: {}\n", warning);
}

void Console::answer(const Json& report, const std::string& text) {
  clear_progress();
  const std::string output =
      options_.json ? report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n" : text;
  if (std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    throw Error("cannot write to standard output");
}

void Console::show_progress(std::string_view stage, double share) {
  const double now = clock_.seconds();
  if (now < last_shown_ + 0.2) return;
  last_shown_ = now;
  showing_ = true;
  constexpr int width = 30;
  const int filled = std::clamp(static_cast<int>(share * width), 0, width);
  const std::string bar =
      share < 0 ? "" : fmt::format(" [{:#<{}}{:-<{}}] {:3.0f}%", "", filled, "", width - filled, 100 * share);
  fmt::print(stderr, "\r{}{} {:.0f} s\033[K", stage, bar, now);
}

void Console::log_progress(std::string_view stage, double share) {
  const double now = clock_.seconds();
  if (now < last_shown_ + std::clamp(log_growth * last_shown_, least_log_gap, most_log_gap)) return;
  last_shown_ = now;
  fmt::print(stderr, "inandout: {}{} after {:.0f} s\n", stage,
             share < 0 ? "" : fmt::format(", {:.0f}%", 100 * share), now);
}

void Console::clear_progress() {
  if (showing_.exchange(false)) std::fputs("\r\033[K", stderr);
}

}  // namespace inandout::cli
