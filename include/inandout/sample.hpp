#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "inandout/body.hpp"
#include "inandout/run.hpp"
#include "inandout/sink.hpp"

namespace inandout {

/// A field left at 0 is chosen during warm-up.
struct SampleOptions : RunOptions {
  std::int64_t thin = 0;  ///< steps between a chain's rows
  /// In the rounded body: h for In-and-Out, the radius for ball and speedy, the billiard's trajectory time.
  double step_size = 0;
  int max_trials = 0;  ///< N, for In-and-Out and speedy
};

struct SampleReport : RunReport {
  std::int64_t rows = 0;
  std::int64_t thin = 0;
  double step_size = 0;
  int max_trials = 0;
  double ess = 0;        ///< the least over the free variables and the slowest directions found
  double rhat = 1;       ///< the largest
  int stuck_chains = 0;  ///< those that repeated one row for far longer than they take to mix
  // Counted while drawing these rows.
  std::uint64_t oracle_queries = 0;  ///< trials, reflections or chords
  std::uint64_t exhausted = 0;       ///< steps that ended where they began
};

/// Rows left in the memory of the device that drew them.
struct DeviceSamples {
  std::shared_ptr<double> values;  ///< rows x variables, complete when the call returns
  int gpu = -1;                    ///< -1 where they are in the host's memory
  SampleReport report;
};

/// Warms up once, then draws any number of times without repeating a random number.
/// Row i of each call comes from chain i mod `chains`.
class Sampler {
 public:
  /// `expected_rows` guides the choice of device and chain count; it is no limit.
  /// Throws `NotConverged` if warm-up does not converge.
  Sampler(const Body& body, const SampleOptions& options, std::int64_t expected_rows);
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;
  ~Sampler();

  /// Sends `rows` rows to the sink, and then more until the report's ESS is at least `min_ess`.
  SampleReport draw(std::int64_t rows, Sink& sink, double min_ess = 0);

  DeviceSamples draw_on_device(std::int64_t rows);

 private:
  class State;
  std::unique_ptr<State> state_;
};

struct Samples {
  std::vector<double> values;  ///< rows x variables
  SampleReport report;
};

Samples sample(const Body& body, std::int64_t rows, const SampleOptions& options = {});

}  // namespace inandout
