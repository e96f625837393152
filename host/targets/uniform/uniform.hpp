#pragma once

#include "host/targets/descriptor.hpp"

namespace inandout::targets {

template <>
struct Descriptor<Uniform> {
  static constexpr std::string_view name = "uniform";
  static constexpr bool normalised = false;
  static constexpr int frames = 1;

  static std::string bytes(const Uniform& /*target*/) { return {}; }
  static bool suits_oracle(const Prepared& /*body*/, const Uniform& /*target*/) { return true; }
  static bool suits_sparse(const Uniform& /*target*/) { return true; }

  static ShapedTarget shape(const Prepared& body, const Uniform& /*target*/, const Progress& /*progress*/) {
    if (body.status == Status::unbounded)
      throw InputError("the body is unbounded, so it has no uniform law: " + body.diagnosis);
    return flat_target(body.frame);
  }
};

}  // namespace inandout::targets
