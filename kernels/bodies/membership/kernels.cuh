// The trial walks and the certified kernels, compiled for one membership functor.
#pragma once

#include <type_traits>

#include "inandout/point.hpp"
#include "kernels/bodies/membership/membership.hpp"
#include "kernels/bodies/membership/rules.cuh"
#include "kernels/tables.hpp"
#include "kernels/walks/certified/cuda.cuh"

namespace inandout::cuda {

/// Maps a point of the rounded body to the functor's coordinates, in double precision, and asks about it.
template <class Contains>
struct MappedOracle {
  Contains contains;
  const double* shift;
  const double* panels;
  int dimension;

  constexpr int room() const { return round_up(dimension, thread_panel_width); }

  template <class Coordinate>
  INANDOUT_FN bool ask(Coordinate z, double* x) const {
    thread_multiply(panels, dimension, dimension, z,
                    [&](int j, double offset) { x[j * warp_size] = shift[j] + offset; });
    return contains(Point(x, dimension, warp_size));
  }

  INANDOUT_FN bool operator()(const CertifiedThread& own) const {
    return ask([&](int j) { return own.proposal(j); }, own.oracle_room());
  }
};

/// Owns what a `MappedOracle` points to. `Resident::view()` is the functor, with its data on this GPU.
template <class Resident>
class MappedSource {
 public:
  MappedSource(Resident resident, std::span<const double> shift, std::span<const double> basis)
      : resident_(std::move(resident)),
        dimension_(static_cast<int>(shift.size())),
        shift_(padded<double>(shift, round_up(dimension_, thread_panel_width))),
        panels_(to_panels<double>(basis, dimension_, thread_panel_width)) {}

  auto view() const {
    return MappedOracle<decltype(resident_.view())>{resident_.view(), shift_.data(), panels_.data(),
                                                    dimension_};
  }

 private:
  Resident resident_;
  int dimension_;
  DeviceArray<double> shift_, panels_;
};

using OracleChain = ThreadChain<0, 1>;
inline constexpr int oracle_block_size = 64;

template <class Rule, class Oracle>
__global__ __launch_bounds__(oracle_block_size, 4) void kernel_oracle_trials(const Launch launch,
                                                                             float* chains, double* scratch,
                                                                             const Oracle oracle) {
  double* mapped = own_doubles(scratch, oracle.room());
  const float enlargement = Rule::enlargement(launch);
  // A walk needs to know only on which side of its thresholds the gauge lies.
  thread_run_launch<Rule, OracleChain>(launch, chains, [&](OracleChain& own) {
#pragma unroll 1
    for (float scale = 1;; scale = enlargement) {
      const float shrink = scale > 1 ? 1 / scale : 1;
      if (oracle.ask([&](int j) { return own.proposal(j) * shrink; }, mapped)) return scale;
      if (scale == enlargement) return INFINITY;
    }
  });
}

template <template <class, bool> class AnyRule, class Source>
class GpuOracleWalker final : public Walker {
 public:
  explicit GpuOracleWalker(Source source) : source_(std::move(source)) {
    // A user's functor may be compiled for other cards than the library is.
    require_kernel(kernel_oracle_trials<AnyRule<float, false>, decltype(source_.view())>);
  }

  void run(const Launch& launch) override {
    const auto oracle = source_.view();
    const Grid grid{static_cast<std::size_t>(launch.chains), oracle_block_size};
    float* chains = chains_.reserve(grid.padded_threads() * 3 * OracleChain::slots_for(launch.dimension));
    double* scratch = scratch_.reserve(grid.padded_threads() * oracle.room());
    with_rule<AnyRule, float>(launch, [&]<class Rule>() {
      launch_kernel(kernel_oracle_trials<Rule, std::remove_const_t<decltype(oracle)>>, grid, launch, chains,
                    scratch, oracle);
    });
  }

 private:
  Source source_;
  DeviceArray<float> chains_;
  DeviceArray<double> scratch_;
};

/// A `Resident` is built from `Data` for each walker, on that walker's GPU.
template <class Resident, class Data>
class CompiledMembership final : public GpuMembership {
 public:
  explicit CompiledMembership(Data data) : data_(std::move(data)) {}

  std::unique_ptr<Walker> make_walker(int rule, std::span<const double> shift,
                                      std::span<const double> basis) const override {
    const auto makers =
        std::apply([](auto... tags) { return std::array{maker_for(tags)...}; }, MembershipRules());
    return makers.at(rule)(Source(Resident{data_}, shift, basis));
  }

  std::unique_ptr<CertifiedWalker> make_certified_walker(std::span<const double> shift,
                                                         std::span<const double> basis) const override {
    return std::make_unique<GpuCertifiedWalker<Source>>(Source(Resident{data_}, shift, basis));
  }

 private:
  using Source = MappedSource<Resident>;

  template <template <class, bool> class Rule>
  static auto maker_for(RuleTag<Rule> /*tag*/) {
    return +[](Source source) -> std::unique_ptr<Walker> {
      return std::make_unique<GpuOracleWalker<Rule, Source>>(std::move(source));
    };
  }

  Data data_;
};

template <class Contains>
struct ByValue {
  Contains contains;

  Contains view() const { return contains; }
};

template <class Contains>
std::shared_ptr<const GpuMembership> membership_by_value(const Contains& contains) {
  return std::make_shared<CompiledMembership<ByValue<Contains>, Contains>>(contains);
}

}  // namespace inandout::cuda
