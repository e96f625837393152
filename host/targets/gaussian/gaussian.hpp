#pragma once

#include "host/targets/descriptor.hpp"

namespace inandout::targets {

template <>
struct Descriptor<Gaussian> {
  static constexpr std::string_view name = "gaussian";
  static constexpr bool normalised = true;
  static constexpr int frames = 5;

  static std::string bytes(const Gaussian& target) {
    return Archive::of(target.mean, target.sigma, target.covariance);
  }
  static bool suits_oracle(const Prepared& /*body*/, const Gaussian& /*target*/) { return false; }
  static bool suits_sparse(const Gaussian& target) { return target.covariance.empty(); }
  static ShapedTarget shape(const Prepared& body, const Gaussian& target, const Progress& progress);
};

}  // namespace inandout::targets
