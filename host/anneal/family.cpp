#include "host/anneal/family.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "host/plan/planner.hpp"
#include "host/prepare/matrix.hpp"
#include "inandout/error.hpp"

namespace inandout {

LawFamily::LawFamily(Schedule schedule, const ShapedTarget& target, bool uniform)
    : schedule_(schedule), target_(target), uniform_(uniform) {
  if (schedule != Schedule::gaussian && (!uniform || target.frame.oracle))
    throw InputError(fmt::format("the {} schedule serves only a polytope's own volume: use the gaussian one",
                                 name_of(schedule)));
  if (schedule == Schedule::exponential) lift();
}

// The pencil of Lovasz and Vempala (2006), with a cube for its cross-section so that it stays a polytope.
void LawFamily::lift() {
  const Frame& body = target_.frame;
  const int d = body.dimension;
  const double scale = lift_scale(d);
  const double length = std::hypot(1, scale);
  prepare::Matrix normals = prepare::Matrix::Zero(body.facets() + 2 * d, d + 1);
  normals.topLeftCorner(body.facets(), d) = prepare::normals_of(body);
  normals.bottomRightCorner(2 * d, 1).setConstant(-scale / length);
  for (int wall = 0; wall < 2 * d; ++wall)
    normals(body.facets() + wall, wall / 2) = (wall % 2 == 0 ? 1 : -1) / length;
  lifted_.frame = {d + 1, prepare::to_vector(normals), body.offsets, {}, {}, 0, nullptr};
  lifted_.frame.offsets.resize(normals.rows(), 1 / length);
  lifted_.precision.resize(d + 1);
  lifted_.slope.resize(d + 1);
  lifted_.slope[d] = scale;
}

Problem LawFamily::problem() const {
  const bool lifted = schedule_ == Schedule::exponential;
  const ShapedTarget& law = lifted ? lifted_ : target_;
  const Problem problem = facets_of(law.frame);
  return lifted || !uniform_ ? with_potential(problem, law) : problem;
}

Stage LawFamily::stage(double parameter) const {
  Stage stage;
  (schedule_ == Schedule::gaussian ? stage.precision
   : schedule_ == Schedule::balls  ? stage.radius
                                   : stage.slope) = static_cast<float>(parameter);
  return stage;
}

double LawFamily::parameter_for(double spread) const {
  const double d = target_.frame.dimension;
  if (schedule_ == Schedule::gaussian) return 1 / (spread * spread);
  return schedule_ == Schedule::balls ? spread * std::sqrt(d + 2) : (d + 1) / (std::numbers::sqrt3 * spread);
}

double LawFamily::log_free_integral(double parameter) const {
  const double d = target_.frame.dimension;
  if (schedule_ == Schedule::balls)
    return d / 2 * std::log(std::numbers::pi * parameter * parameter) - std::lgamma(d / 2 + 1);
  if (schedule_ == Schedule::exponential) return d * std::log(2 / parameter) + std::lgamma(d + 1);
  double sum = 0;
  for (int j = 0; j < target_.frame.dimension; ++j) {
    const double precision = parameter + target_.precision[j];
    sum += (std::log(2 * std::numbers::pi / precision) + target_.slope[j] * target_.slope[j] / precision) / 2;
  }
  return sum;
}

}  // namespace inandout
