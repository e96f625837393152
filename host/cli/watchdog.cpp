#include "host/cli/watchdog.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "host/common/progress.hpp"
#include "host/formats/scratch_files.hpp"

namespace inandout::cli {
namespace {

constexpr auto tick = std::chrono::milliseconds(50);
constexpr double seconds_of_grace = 0.7;

std::atomic<bool> stop_requested = false;

void request_stop(int /*signal*/) { stop_requested = true; }

[[noreturn]] void end_now(const char* message, int code) {
  formats::remove_scratch_files();
  // Standard error may be the very pipe that has stalled.
  if (pollfd error{STDERR_FILENO, POLLOUT, 0}; ::poll(&error, 1, 0) == 1)
    ::dprintf(STDERR_FILENO, "%sinandout: %s\n", ::isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", message);
  ::_exit(code);
}

void keep_watch(const std::stop_token& finished, double deadline) {
  const Stopwatch clock;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  while (!sleeper.wait_for(lock, finished, tick, [&] { return finished.stop_requested(); })) {
    if (stop_requested) deadline = std::min(deadline, clock.seconds());
    if (clock.seconds() < deadline + seconds_of_grace) continue;
    if (stop_requested) end_now("interrupted", 130);
    end_now("the time limit ran out", 3);
  }
}

}  // namespace

void catch_signals() {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_stop_requested() { return stop_requested; }

Watchdog::Watchdog(double max_seconds) : thread_(keep_watch, max_seconds) {}

}  // namespace inandout::cli
