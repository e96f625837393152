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

  auto run(const auto& work) {
    try {
      const nb::gil_scoped_release release;
      return work();
    } catch (const Interrupted&) {
      raise_pending();
      throw;
    }
  }
  /// Raises what stopped the work, if anything did.
  void raise_pending() {
    if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
  }

  nb::object progress = nb::none();  ///< called with the stage and its share done

 private:
  bool should_stop();
  void warn(std::string_view text);

  int threads_;
  double max_seconds_;
  Stopwatch clock_;
  Stopwatch since_poll_;
  std::string stage_;
  double share_ = -1;
  std::exception_ptr raised_;  ///< by a signal handler, a warning or `progress`
};

}  // namespace inandout::python
