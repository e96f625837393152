#include "inandout/certify.hpp"
#include "inandout/oracle.hpp"
#include "tests/kernels/device.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

TEST_F(OnDevice, TwoGpusCertifyTheRowsOfOne) {
  if (std::string why; cuda_device_count(why) < 2) GTEST_SKIP() << "needs two GPUs";
  for (const Body& body : {Body(box(2)), intersection({{{0, 0}, 1, 3, {}}})}) {
    const auto run = [&](const char* device) {
      CertifyOptions options;
      options.device = device;
      options.seed = 1;
      return sample_certified(body, 33, options);
    };
    const CertifiedSamples one = run("cuda:1");
    const CertifiedSamples two = run("cuda:0,1");
    EXPECT_TRUE(two.report.device.ends_with("first of 2 GPUs"));
    EXPECT_EQ(two.values, one.values);
    EXPECT_EQ(two.report.oracle_queries, one.report.oracle_queries);
  }
}

}  // namespace
}  // namespace inandout::testing
