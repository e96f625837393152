// Samples with a proved bound on their Renyi-infinity divergence from the uniform law.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "inandout/sample.hpp"

namespace inandout {

/// The target must be uniform, the walk In-and-Out or automatic, and `chains` 0: each row has its own.
struct CertifyOptions : RunOptions {
  double epsilon = 0.1;        ///< a row's density is at most exp(epsilon) times the uniform one
  double failure = 1e-3;       ///< the most that a chain's chance of failing, and so restarting, may be
  bool talk_schedule = false;  ///< cool in the short strides of the original analysis
};

/// A run of the proximal sampler for the density exp(-precision |z|^2 / 2) on the rounded body.
struct Phase {
  double precision = 0;
  std::int64_t iterations = 0;
  double warmness = 1;  ///< bounds the chain's density over the target's, as the phase begins
};

/// What is proved of every row, and the plan that proves it. Lengths are in the rounded body, which holds
/// the unit ball. Counts are for one row.
struct Certificate {
  double epsilon = 0;
  double failure = 0;
  bool talk_schedule = false;
  int dimension = 0;
  static constexpr double inner_radius = 1;
  double outer_radius = 0;
  double truncation_radius = infinity;  ///< of the ball that the chains stay in
  double truncated_share = 0;           ///< bounds the share of the body outside that ball
  double step_size = 0;                 ///< h
  std::int64_t max_trials = 0;          ///< N
  std::vector<Phase> phases;
  std::int64_t iterations = 0;
  double expected_queries = 0;  ///< an upper bound on the mean, for one attempt
  std::vector<std::string> assumptions;
};

struct CertifiedPlan {
  Certificate certificate;
  std::string device;
  std::int64_t rows = 0;
  double estimated_seconds = 0;  ///< from a count of operations, so good only to a factor of a few
};

/// `exhausted` counts the chains that failed and restarted. The rows are independent, so `ess` is their
/// count; `thin` and `max_trials` are 0, as the certificate has the plan.
struct CertifiedReport : SampleReport {
  Certificate certificate;
};

/// Plans once, then draws any number of times. Every row is the end of a chain of its own, so the rows of a
/// seed are the same however they are split between calls.
class CertifiedSampler {
 public:
  /// Proves the radii and makes the plan, with a time estimate for `expected_rows`. No chain moves yet.
  CertifiedSampler(const Body& body, const CertifyOptions& options, std::int64_t expected_rows);
  CertifiedSampler(CertifiedSampler&&) noexcept;
  CertifiedSampler& operator=(CertifiedSampler&&) noexcept;
  ~CertifiedSampler();

  const CertifiedPlan& plan() const;

  /// Throws `InputError` where the estimate is over a day, unless `Control::max_seconds` is set above it.
  CertifiedReport draw(std::int64_t rows, Sink& sink);

 private:
  class State;
  std::unique_ptr<State> state_;
};

struct CertifiedSamples {
  std::vector<double> values;  ///< rows x variables
  CertifiedReport report;
};

CertifiedSamples sample_certified(const Body& body, std::int64_t rows, const CertifyOptions& options = {});

/// A few lines for the user.
std::string describe(const CertifiedPlan& plan);

}  // namespace inandout
