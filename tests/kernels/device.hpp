// The kernel tests are built twice, for the CPU and for the GPU. Each program defines these.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "host/bench/known_body.hpp"
#include "host/bench/suite.hpp"
#include "kernels/batch.hpp"

namespace inandout::testing {

inline std::span<const double> draw_rows(Batch& batch, int draws, std::int64_t thin) {
  batch.record(draws, thin);
  batch.start_map_back({});
  return batch.finish_map_back();
}

std::unique_ptr<Batch> make_test_batch(const Problem& problem, const BatchSpec& spec);

/// Why the device cannot be tested here; empty where it can.
std::string why_absent();

/// How much more work than a GPU simulator the device can afford.
int effort();

class OnDevice : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string why = why_absent(); !why.empty()) GTEST_SKIP() << why;
  }
};

class EachKernel : public OnDevice, public ::testing::WithParamInterface<BenchCase> {
 protected:
  /// Chains at exact samples, with the standard step parameters.
  template <class Make>
  std::unique_ptr<Batch> started(Make make, int chains, std::uint32_t first_chain = 0) const {
    auto batch =
        make(body_.problem(), BatchSpec{descriptor_of(GetParam().walk), chains, {7, first_chain}, {}});
    batch->place(body_.exact_points(chains, 3));
    batch->set_parameters(descriptor_of(GetParam().walk)->standard_parameters(GetParam().dimension));
    return batch;
  }

  /// Enough for a fault at the boundary to show.
  static int steps() {
    if (GetParam().walk == Walk::coordinate) return GetParam().dimension + 3;
    return GetParam().walk == Walk::billiard ? 1 : GetParam().walk == Walk::speedy ? 2 : 12;
  }

  const KnownBody body_{GetParam().dimension, GetParam().facets};
};

}  // namespace inandout::testing
