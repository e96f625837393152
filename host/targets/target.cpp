#include "host/targets/target.hpp"

#include "host/prepare/memory.hpp"
#include "host/prepare/preparation.hpp"
#include "host/targets/exponential/exponential.hpp"
#include "host/targets/gaussian/gaussian.hpp"
#include "host/targets/uniform/uniform.hpp"

namespace inandout {

using targets::Descriptor;

std::string_view name_of(const Target& target) {
  return std::visit([]<class Kind>(const Kind&) { return Descriptor<Kind>::name; }, target);
}

bool is_uniform(const Target& target) { return std::holds_alternative<Uniform>(target); }

bool is_normalised(const Target& target) {
  return std::visit([]<class Kind>(const Kind&) { return Descriptor<Kind>::normalised; }, target);
}

bool suits_sparse(const Target& target) {
  return std::visit([]<class Kind>(const Kind& kind) { return Descriptor<Kind>::suits_sparse(kind); },
                    target);
}

std::string bytes_of(const Target& target) {
  return std::visit([]<class Kind>(const Kind& kind) { return Descriptor<Kind>::bytes(kind); }, target);
}

ShapedTarget shape_target(const Prepared& body, const Target& target, const Progress& progress) {
  prepare::require_points(body);
  const ProgressScope stage(progress, "rounding for the target");
  const auto shape = [&]<class Kind>(const Kind& kind) {
    if (body.frame.oracle && !Descriptor<Kind>::suits_oracle(body, kind))
      throw InputError(
          "a body given by an oracle takes only the uniform target: state any other as a density, with a "
          "potential that is infinite outside the body");
    const auto entries = static_cast<double>(body.frame.normals.size() + body.frame.basis.size());
    prepare::require_memory(Descriptor<Kind>::frames * entries * sizeof(double), "rounding for the target");
    return Descriptor<Kind>::shape(body, kind, progress);
  };
  return std::visit(shape, target);
}

}  // namespace inandout
