#pragma once

#include "host/targets/descriptor.hpp"

namespace inandout::targets {

template <>
struct Descriptor<Exponential> {
  static constexpr std::string_view name = "exponential";
  static constexpr bool normalised = false;
  static constexpr int frames = 5;

  static std::string bytes(const Exponential& target) { return Archive::of(target.slope); }
  static bool suits_oracle(const Prepared& body, const Exponential& target);
  static bool suits_sparse(const Exponential& /*target*/) { return true; }
  static ShapedTarget shape(const Prepared& body, const Exponential& target, const Progress& progress);
};

}  // namespace inandout::targets
