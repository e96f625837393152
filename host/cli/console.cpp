#include "host/cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "inandout/error.hpp"

namespace inandout::cli {
namespace {

std::atomic<bool> stop_requested = false;

void request_stop(int signal) {
  // A second Ctrl-C means that the user will not wait.
  if (stop_requested.exchange(true) && signal == SIGINT) _exit(130);
}

}  // namespace

void catch_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_stop_requested() { return stop_requested; }

Console::Console(const CommonOptions& options)
    : options_(options), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Control Console::control() {
  Control control{options_.threads, options_.max_seconds - clock_.seconds(), {}, is_stop_requested};
  if (on_terminal_ && !options_.quiet)
    control.on_progress = [this](std::string_view stage, double share) { show_progress(stage, share); };
  return control;
}

void Console::say(const std::string& summary) {
  clear_progress();
  if (!options_.quiet) fmt::print(stderr, "{}\n", summary);
}

void Console::warn(const std::string& warning) {
  if (warning.empty()) return;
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

void Console::clear_progress() {
  if (showing_.exchange(false)) std::fputs("\r\033[K", stderr);
}

}  // namespace inandout::cli
