#pragma once

#include "host/common/progress.hpp"
#include "inandout/long_runs.hpp"

namespace inandout::run {

/// What is left of a control whose time limit counts from the start of `clock`.
Control after(const Stopwatch& clock, Control control);

/// Takes a body from its source to its prepared form, and times the steps.
class Loading {
 public:
  /// Reads it. The control's time limit counts from here.
  Loading(BodySource source, Control control);

  /// As it was read, with the bounds of its options. Call it before `prepare`.
  const Polytope& polytope() const { return polytope_; }
  /// `saved` is the file of a checkpoint that has the body already.
  Body prepare(const std::filesystem::path& saved = {});

  /// With the time that is left.
  Control control() const { return after(clock_, control_); }
  const Seconds& seconds() const { return seconds_; }
  /// An engine's report does not cover these.
  void add_seconds_to(RunReport& report) const;

 private:
  Body prepare_anew();

  BodySource source_;
  Control control_;
  Stopwatch clock_;
  Seconds seconds_;
  Polytope polytope_;
};

/// What the reader and the preparation had to assume; empty where nothing.
std::string caveats_of(const Body& body);

/// Refuses an output that would replace the input.
void require_distinct(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace inandout::run
