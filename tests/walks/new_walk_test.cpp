// The walk that docs/architecture.md adds. The library knows nothing of it but its descriptor.
#include <gmock/gmock.h>

#include "host/anneal/volume.hpp"
#include "host/sample/sampler.hpp"
#include "tests/certify/test_device.hpp"
#include "tests/support/simplex.hpp"

namespace inandout::walks {
extern const WalkDescriptor crank_nicolson;
}

namespace inandout::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class NewWalk : public OnDevice {
 protected:
  template <class Options>
  static Options on_device() {
    Options options;
    options.device = test_device();
    options.seed = 1;
    options.chains = 64;
    return options;
  }
};

TEST_F(NewWalk, SamplesTheUniformLaw) {
  const KnownBody body(3, 5);
  const Samples samples =
      sample(Body(body.polytope()), 1000 * effort(), on_device<SampleOptions>(), &walks::crank_nicolson);
  // Warm-up promises an ESS of half the rows.
  EXPECT_LT(body.law_score(std::vector<float>(samples.values.begin(), samples.values.end())),
            std::numbers::sqrt2 * max_law_score);
  EXPECT_GT(samples.report.ess, 300 * effort());
  EXPECT_EQ(samples.report.max_trials, 1);
}

TEST_F(NewWalk, EstimatesAVolume) {
  auto options = on_device<VolumeOptions>();
  options.error = effort() > 1 ? 0.005 : 0.05;
  const VolumeEstimate estimate = volume(Body(simplex(3)), options, &walks::crank_nicolson);
  EXPECT_NEAR(estimate.log_volume, -std::log(6), 4 * options.error);
}

TEST_F(NewWalk, IsRefusedWhatItsDescriptorDoesNotOffer) {
  auto options = on_device<SampleOptions>();
  options.target = Gaussian{};
  EXPECT_THAT([&] { sample(Body(box(2)), 1, options, &walks::crank_nicolson); },
              ThrowsMessage<InputError>(
                  HasSubstr("only the uniform target: use coordinate or billiard or in-and-out")));
}

}  // namespace
}  // namespace inandout::testing
