#include "python/bindings/job.hpp"

#include <tbb/global_control.h>

#include "python/bindings/convert.hpp"

namespace inandout::python {
namespace {

/// Taking the GIL from a busy thread costs 5 ms, so this keeps the loss within 5%.
constexpr double seconds_between_polls = 0.1;

}  // namespace

Control Job::control() {
  const auto remember = [this](std::string_view stage, double share) {
    stage_ = stage;
    share_ = share;
  };
  return {threads_, max_seconds_ - clock_.seconds(), remember, [this] { return should_stop(); },
          [this](std::string_view text) { warn(text); }};
}

void Job::warn(std::string_view text) {
  const nb::gil_scoped_acquire acquire;
  // A filter may turn the warning into an exception.
  if (PyErr_WarnEx(PyExc_RuntimeWarning, std::string(text).c_str(), 1) == 0) return;
  raised_ = std::make_exception_ptr(nb::python_error());
  throw Interrupted();
}

bool Job::should_stop() {
  if (raised_) return true;
  if (since_poll_.seconds() < seconds_between_polls) return false;
  const nb::gil_scoped_acquire acquire;
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress.is_none()) progress(to_text(stage_), share_ < 0 ? nb::none() : nb::cast(share_));
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
  }
  since_poll_.lap();
  return raised_ != nullptr;
}

void bind_job(nb::module_& module) {
  nb::class_<Job>(module, "Job")
      .def(nb::init<int, double>())
      .def_rw("progress", &Job::progress, nb::for_setter(nb::arg().none()));
  // A fork copies no threads, and TBB would go on waiting for them. Once they are dismissed it starts new
  // ones.
  module.def("dismiss_threads", [] {
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    return tbb::finalize(scheduler, std::nothrow);
  });
}

}  // namespace inandout::python
