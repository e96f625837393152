#pragma once

#include <exception>
#include <string>

#include "host/common/progress.hpp"
#include "inandout/error.hpp"
#include "python/bindings/bindings.hpp"

namespace inandout::python {

/// Runs library calls without the GIL, and takes it back a few times a second for progress and Ctrl-C.
class Job {
 public:
  Job(int threads, double max_seconds) : threads_(threads), max_seconds_(max_seconds) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// With the time that is left. It refers to this job, which must outlive it.
  Control control();

  /// `progress` is called with the stage and its share done.
  template <class Work>
  auto run(nb::handle progress, const Work& work) {
    progress_ = progress;
    try {
      const nb::gil_scoped_release release;
      return work();
    } catch (const Interrupted&) {
      if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
      throw;
    }
  }

 private:
  bool should_stop();
  void warn(std::string_view text);

  int threads_;
  double max_seconds_;
  Stopwatch clock_;
  Stopwatch since_poll_;
  std::string stage_;
  double share_ = -1;
  nb::handle progress_;        ///< borrowed, for the length of `run`
  std::exception_ptr raised_;  ///< by a signal handler, a warning or `progress_`
};

}  // namespace inandout::python
