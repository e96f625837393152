// Bad GPUs. A simulator of the CUDA runtime plants the faults that its environment names.
#include <fmt/format.h>

#include <set>

#include "host/plan/placement.hpp"
#include "inandout/inandout.hpp"
#include "tests/cli/fixture.hpp"
#include "tests/kernels/crowd.hpp"
#include "tests/kernels/device.hpp"
#include "tests/support/laws.hpp"

namespace inandout::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

/// Sets an environment variable for as long as it lives.
class Planted {
 public:
  Planted(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value, 1);
  }
  Planted(const Planted&) = delete;
  Planted& operator=(const Planted&) = delete;
  ~Planted() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

using Call = void (*)(const std::string& device, const Control& control);

template <class Options>
Options options_for(const std::string& device, const Control& control) {
  Options options;
  options.device = device;
  options.control = control;
  if constexpr (!std::is_same_v<Options, RoundingOptions>) options.seed = 1;
  if constexpr (std::is_same_v<Options, SampleOptions> || std::is_same_v<Options, VolumeOptions>)
    options.chains = 32;
  return options;
}

void round_ellipsoid(int dimension, const std::string& device, const Control& control) {
  std::vector<double> form(dimension * dimension);
  for (int j = 0; j < dimension; ++j) form[j * dimension + j] = 1;
  NormBall ball = ellipsoid(std::vector<double>(dimension), form);
  NormBall slab{ball.centre, 0.05, 2, std::vector<double>(dimension, 1)};
  // A 1-norm has corners that no ellipsoid fits, so its radii alone do not round it.
  ball.p = 1;
  intersection({ball, slab}, options_for<RoundingOptions>(device, control));
}

/// A small job for each way into the GPU.
constexpr std::array<Call, 5> small_calls{
    [](const auto& device, const auto& control) {
      sample(Body(box(2)), 100, options_for<SampleOptions>(device, control));
    },
    [](const auto& device, const auto& control) {
      Sampler(Body(box(2)), options_for<SampleOptions>(device, control), 100).draw_on_device(100);
    },
    [](const auto& device, const auto& control) {
      auto options = options_for<VolumeOptions>(device, control);
      options.error = 0.3;
      volume(Body(box(2)), options);
    },
    [](const auto& device, const auto& control) {
      sample_certified(Body(box(1)), 2, options_for<CertifyOptions>(device, control));
    },
    [](const auto& device, const auto& control) { round_ellipsoid(5, device, control); }};

int current_gpu() {
  int gpu = -1;
  cudaGetDevice(&gpu);
  return gpu;
}

TEST_F(OnDevice, PutsTheCallersGpuBack) {
  if (std::string why; cuda_device_count(why) < 2) GTEST_SKIP() << "needs two GPUs";
  const GpuScope callers(1);
  Control stopping;
  for (const Call call : small_calls) {
    call("cuda:0", {});
    EXPECT_EQ(current_gpu(), 1);
    stopping.should_stop = [polls = 0]() mutable { return ++polls > 1; };
    try {
      call("cuda:1,0", stopping);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): either end must put it back
    }
    EXPECT_EQ(current_gpu(), 1);
  }
  measure_cuda_ceilings(0);
  EXPECT_EQ(current_gpu(), 1);
}

class Faults : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    if (std::string why; cuda_device_count(why) < 2 || gpu_name(0).find("simulated") == std::string::npos)
      GTEST_SKIP() << "needs two simulated GPUs";
    control_.on_warning = [this](std::string_view text) { warnings_.emplace_back(text); };
  }

  /// Promises more rows than it draws, so that a small job is worth a GPU.
  std::string device_of_auto() {
    warnings_.clear();
    Sampler sampler(Body(box(2)), options_for<SampleOptions>("auto", control_), 1'000'000'000'000);
    return sampler.draw_on_device(64).report.device;
  }

  void expect_passed_over(const char* chosen, const char* cause, const char* remedy) {
    EXPECT_THAT(device_of_auto(), StartsWith(chosen));
    ASSERT_FALSE(warnings_.empty());
    EXPECT_THAT(warnings_.front(), AllOf(HasSubstr(cause), HasSubstr(remedy)));
    for (const Call call : small_calls)
      EXPECT_THAT([&] { call("cuda", {}); },
                  ThrowsMessage<Error>(AllOf(HasSubstr(cause), HasSubstr(remedy))));
  }

  Control control_;
  std::vector<std::string> warnings_;
};

TEST_F(Faults, ALostGpuEndsTheCommandCleanly) {
  // A triangle would be certified in one launch.
  write("simplex.ine",
        "begin\n5 5 integer\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n1 -1 -1 -1 -1\nend\n");
  const std::string sample = "sample simplex.ine -n 32 -o kept.csv";
  for (const std::string& command :
       {sample + " --chains 32", sample + " --certify 0.01", std::string("volume triangle.ine --chains 32")})
    for (const char* device : {"cuda", "cuda:0,1"})
      for (const int launches : {-1, 0, 1, 2})
        expect_failure(fmt::format("GPUSIM_FAULT=lost GPUSIM_LAUNCHES={} io {} --seed 1 --device {}",
                                   launches, command, device),
                       1, "the GPU is lost to this process");
}

TEST_F(Faults, ALostGpuIsAnErrorInEveryStage) {
  const Planted at_once("GPUSIM_LAUNCHES", "-1");
  for (const Call call : small_calls) {
    std::set<std::string> stages;
    control_.on_progress = [&](std::string_view stage, double /*share*/) { stages.emplace(stage); };
    call("cuda:1", control_);
    ASSERT_FALSE(stages.empty());
    for (const std::string& fatal : stages) {
      std::optional<Planted> lost;
      control_.on_progress = [&](std::string_view stage, double /*share*/) {
        if (stage == fatal && !lost) lost.emplace("GPUSIM_FAULT", "lost");
      };
      EXPECT_THAT([&] { call("cuda:1", control_); }, ThrowsMessage<Error>(HasSubstr("the GPU is lost")))
          << fatal;
      EXPECT_EQ(current_gpu(), 0);
    }
  }
}

TEST_F(Faults, AutoIsSilentWhereItPassesOverNothing) {
  EXPECT_THAT(device_of_auto(), StartsWith("cuda:0"));
  EXPECT_THAT(warnings_, IsEmpty());
  {
    const Planted fault("GPUSIM_FAULT", "old-driver");
    for (const Call call : small_calls) call("auto", control_);
    EXPECT_THAT(warnings_, IsEmpty());
  }
  const Planted none("GPUSIM_DEVICES", "0");
  EXPECT_THAT(device_of_auto(), StartsWith("cpu"));
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(Faults, AutoPassesOverABusyCard) {
  const Planted fault("GPUSIM_FAULT", "busy");
  expect_passed_over("cuda:1", "busy", "nvidia-smi");
  const Planted alone("GPUSIM_DEVICES", "1");
  expect_passed_over("cpu", "busy", "nvidia-smi");
}

TEST_F(Faults, AutoPassesOverAFullCard) {
  const auto first = crowd_out(0, 0);
  expect_passed_over("cuda:1", "0 MB are free", "stop what else uses it");
  const auto second = crowd_out(0, 1);
  expect_passed_over("cpu", "0 MB are free", "stop what else uses it");
}

TEST_F(Faults, AutoPassesOverACardTooSmallForTheTables) {
  const auto crowd = crowd_out(60 << 20);
  const double bytes = walks::billiard.cost(KnownBody(4, 4000).problem()).table_bytes;
  EXPECT_THAT(choose_device("auto", {infinity, bytes}, Progress()).gpus, ElementsAre(1));
  EXPECT_THAT(choose_device("auto", {infinity}, Progress()).gpus, ElementsAre(0));
}

TEST_F(Faults, AutoPassesOverACardWithNoKernel) {
  const Planted fault("GPUSIM_FAULT", "no-kernel");
  const Planted card("GPUSIM_ARCH", "86");
  expect_passed_over("cpu", "no kernel for compute capability 8.6", "CUDAARCHS=86");
}

TEST_F(Faults, AutoPassesOverAnOldDriver) {
  const Planted fault("GPUSIM_FAULT", "old-driver");
  expect_passed_over("cpu", "supports CUDA 11.4", "update the driver");
}

TEST_F(Faults, VolumesAndRoundingWarnToo) {
  const Planted fault("GPUSIM_FAULT", "no-kernel");
  control_.should_stop = [this] { return !warnings_.empty(); };
  auto options = options_for<VolumeOptions>("auto", control_);
  options.error = 1e-5;
  EXPECT_THROW(volume(Body(box(2)), options), Interrupted);
  warnings_.clear();
  EXPECT_THROW(round_ellipsoid(60, "auto", control_), Interrupted);
}

TEST_F(Faults, WideRowsGetFewerChains) {
  Polytope wide = box(20'000, 0, 0);
  wide.variables[0].upper = 1;
  const auto chains = [&](const Polytope& polytope) {
    auto options = options_for<SampleOptions>("cuda", control_);
    options.chains = 0;
    return Sampler(Body(polytope), options, 10'000).draw_on_device(0).report.chains;
  };
  EXPECT_EQ(chains(box(1)), std::min(4096, card_of(0).filling_threads()));
  EXPECT_EQ(chains(wide), 1664);
}

TEST_F(Faults, CertifiedPlansGoByTheCardsDoublePrecision) {
  const auto plan = [&](const char* device, const char* capability, const char* multiprocessors) {
    const Planted card("GPUSIM_ARCH", capability);
    const Planted size("GPUSIM_SMS", multiprocessors);
    return CertifiedSampler(Body(box(3)), options_for<CertifyOptions>(device, control_), 10'000'000).plan();
  };
  EXPECT_NEAR(plan("cuda", "89", "128").estimated_seconds / plan("cuda", "90", "128").estimated_seconds, 32,
              1e-9);
  EXPECT_THAT(plan("auto", "90", "1000").device, StartsWith("cuda:0"));
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(plan("auto", "89", "4").device, StartsWith("cpu"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("give cuda:0"), HasSubstr("in double precision")));
}

}  // namespace
}  // namespace inandout::testing
