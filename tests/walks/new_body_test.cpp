// The kind of body that docs/architecture.md adds. The library knows nothing of it but its descriptor.
#include <gmock/gmock.h>

#include <numeric>

#include "host/prepare/prepared.hpp"
#include "inandout/inandout.hpp"
#include "kernels/walks/certified/walker.hpp"
#include "tests/support/laws.hpp"
#include "tests/support/seeded.hpp"

namespace inandout::testing {
namespace {

/// The disc of radius 2.
class Disc final : public Oracle {
 public:
  BodyTraits traits() const override { return {Query::membership, 1, true, false}; }
  void contains(std::span<const double> points, std::span<std::uint8_t> inside) const override {
    for (std::size_t i = 0; i < inside.size(); ++i)
      inside[i] = std::hypot(points[2 * i], points[2 * i + 1]) <= 2;
  }
  std::unique_ptr<Walker> make_gpu_walker(int /*rule*/) const override { return nullptr; }
  std::unique_ptr<CertifiedWalker> make_gpu_certified_walker() const override { return nullptr; }
};

Body disc() {
  auto body = std::make_shared<Prepared>();
  body->polytope = Polytope(2);
  body->status = Status::bounded;
  body->frame = {2, {}, {}, {1, 0, 0, 1}, {0, 0}, 0, std::make_shared<Disc>()};
  return Body(std::move(body));
}

TEST(NewBody, IsSampledAndMeasured) {
  const Samples samples = sample(disc(), 4000, seeded<SampleOptions>());
  EXPECT_EQ(samples.report.walk, Walk::in_and_out);
  std::vector<double> shares;
  for (std::size_t i = 0; i < samples.values.size(); i += 2)
    shares.push_back(std::pow(std::hypot(samples.values[i], samples.values[i + 1]) / 2, 2));
  EXPECT_LT(uniform_score(shares, 2), 2.6);

  auto options = seeded<VolumeOptions>();
  options.error = 0.01;
  EXPECT_NEAR(volume(disc(), options).log_volume, std::log(4 * std::numbers::pi), 0.04);
}

TEST(NewBody, IsRefusedACertificate) {
  EXPECT_THAT([] { sample_certified(disc(), 1, seeded<CertifyOptions>()); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("no proved radii")));
}

}  // namespace
}  // namespace inandout::testing
