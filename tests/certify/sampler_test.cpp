#include <gmock/gmock.h>

#include "host/run/memory_sink.hpp"
#include "inandout/inandout.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Polytope simplex(int dimension) {
  Polytope polytope = box(dimension + 1, 0, infinity);
  polytope.add_equality(std::vector<double>(dimension + 1, 1), 1);
  return polytope;
}

CertifyOptions seeded(int threads = 0) {
  CertifyOptions options;
  options.seed = 3;
  options.device = "cpu";
  options.control.threads = threads;
  return options;
}

TEST(CertifiedSampler, GivesASeedsRowsWhateverTheThreadsAndTheCount) {
  const Body body(simplex(2));
  const std::vector<double> rows = sample_certified(body, 50, seeded(1)).values;
  const std::vector<double> more = sample_certified(body, 1100, seeded(2)).values;
  EXPECT_EQ(rows, std::vector(more.begin(), more.begin() + 150));
  // The second block has chains of its own.
  EXPECT_NE(more[0], more[3 * 1024]);
}

TEST(CertifiedSampler, GivesTheSameRowsOnEveryInstructionSet) {
  const Body body(simplex(3));
  const std::vector<double> rows = sample_certified(body, 11, seeded()).values;
  for_each_instruction_set([&] {
    EXPECT_THAT(sample_certified(body, 11, seeded()).values,
                ::testing::Pointwise(::testing::DoubleNear(1e-10), rows));
  });
}

/// Stops a run after one round.
struct StopAfterARound final : Checkpoints {
  std::string restored() override { return state; }
  bool due() override { return true; }
  void save(const std::string& saved) override {
    state = saved;
    ++saves;
    throw Interrupted();
  }

  int saves = 0;
  std::string state;
};

TEST(CertifiedSampler, GoesOnFromEveryRoundToTheSameRows) {
  const Body body(simplex(3));
  constexpr int rows = 1100;
  const CertifiedSamples unbroken = sample_certified(body, rows, seeded());
  StopAfterARound checkpoints;
  CertifiedSamples resumed;
  while (resumed.report.rows == 0) {
    ASSERT_LT(checkpoints.saves, 1000);
    CertifyOptions options = seeded(1 + checkpoints.saves % 2);
    options.checkpoints = &checkpoints;
    std::vector<double> values;
    MemorySink sink(values, rows);
    try {
      resumed.report = CertifiedSampler(body, options, rows).draw(rows, sink);
    } catch (const Interrupted&) {
      ASSERT_FALSE(checkpoints.state.empty());
    }
    resumed.values.insert(resumed.values.end(), values.begin(), values.end());
  }
  EXPECT_GT(checkpoints.saves, 2) << "some stops should fall within a block";
  EXPECT_EQ(resumed.values, unbroken.values);
  EXPECT_EQ(resumed.report.oracle_queries, unbroken.report.oracle_queries);
}

TEST(CertifiedSampler, RepeatsAPoint) {
  EXPECT_EQ(sample_certified(Body(box(2, 3, 3)), 2, seeded()).values, std::vector<double>(4, 3));
}

TEST(CertifiedSampler, RefusesDaysOfWorkUnlessTheTimeLimitAllowsThem) {
  const Body body(simplex(60));
  CertifyOptions options = seeded(1);
  EXPECT_LT(CertifiedSampler(body, options, 1000).plan().certificate.truncation_radius, 45);
  const auto run = [&] { sample_certified(body, 1000, options); };
  EXPECT_THAT(run, ThrowsMessage<InputError>(HasSubstr("days")));
  options.control.max_seconds = 1e12;
  options.control.should_stop = [] { return true; };
  EXPECT_THROW(run(), Interrupted);
}

TEST(CertifiedSampler, NamesWhatItCannotCertify) {
  const auto refusal = [](const Polytope& polytope, void (*change)(CertifyOptions&)) {
    CertifyOptions options;
    change(options);
    try {
      const CertifiedSampler sampler(Body(polytope), options, 1);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.epsilon = NAN; }), HasSubstr("epsilon is nan"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.epsilon = 1e-4; }), HasSubstr("use up epsilon"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.failure = 0; }), HasSubstr("failure is 0"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.failure = 1e-30; }), HasSubstr("no plan"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.target = Gaussian{}; }), HasSubstr("uniform"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.walk = Walk::billiard; }), HasSubstr("billiard"));
  EXPECT_THAT(refusal(box(2), [](CertifyOptions& o) { o.chains = 4; }), HasSubstr("chain"));
  EXPECT_THAT(refusal(box(2, 0, infinity), [](CertifyOptions& /*o*/) {}), HasSubstr("unbounded"));
}

}  // namespace
}  // namespace inandout::testing
