#include "host/prepare/preparation.hpp"

#include <fmt/format.h>

#include <array>
#include <exception>

#include "host/prepare/ellipsoid.hpp"
#include "host/prepare/explain.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/inequality_form.hpp"
#include "host/prepare/interior.hpp"
#include "host/prepare/memory.hpp"
#include "host/prepare/redundancy.hpp"
#include "host/prepare/repair.hpp"
#include "host/prepare/sparse_frame.hpp"

namespace inandout::prepare {
namespace {

/// Rows with under this share of their entries stored are worth keeping for the search for redundant ones.
constexpr double sparse_share = 0.1;
/// Of the tolerance, for repairing a repair: so little that the total stays near the tolerance.
constexpr double polish_share = 1e-3;
/// An ill-conditioned vertex can feign a conflict, though none larger than this.
constexpr double slight_gap = 1e-6;
constexpr const char* lost_equalities =
    "the body's equalities could not be found again; prepare it afresh from its model";

std::optional<std::string> endless_variable(const Polytope& polytope, const Hull& hull,
                                            const Progress& progress) {
  const auto boxed = [](const Variable& variable) { return std::isfinite(variable.upper - variable.lower); };
  if (std::ranges::all_of(polytope.variables, boxed)) return std::nullopt;
  Hull cone = hull.recession_cone();
  // A cone holds the origin, so it cannot be found empty.
  find_interior(cone, progress, false);
  const std::vector<int> coordinates = cone.coordinates();
  if (coordinates.empty()) return std::nullopt;
  const auto speed = [&](int variable) {
    return std::abs(cone.point()[variable].high) / cone.units()[variable];
  };
  const std::vector<int> variables = indices(polytope.variables.size());
  // The point of the cone is the origin only if the cone is a subspace, and then any direction will do.
  if (speed(std::ranges::max(variables, {}, speed)) == 0) {
    std::vector<double> step(coordinates.size());
    step.front() = 1;
    cone.move(step);
  }
  const int fastest = std::ranges::max(variables, {}, speed);
  return fmt::format("{} can {} without limit", name_of(polytope, fastest),
                     cone.point()[fastest].high > 0 ? "grow" : "fall");
}

/// Takes a hull whose point is at the centre. The way there may have been long, so the inequalities are found
/// afresh.
void round_body(Prepared& body, Hull& hull, const Progress& progress) {
  InequalityForm form = form_inside(body, hull);
  Region& region = form.region;
  const bool sparse = region.normals.entries() < sparse_share * region.rows() * region.dimension();
  HybridMatrix first_normals = sparse ? region.normals : HybridMatrix();
  thin_out(region, progress);
  const double radius = fit_ellipsoid(region, progress);
  hull.move(span_of(region.origin));

  const ProgressScope stage(progress, "mapping back");
  const HybridMatrix embedding = embedding_of(hull);
  const double log_jacobian = ColumnSpace(embedding.to_dense()).log_volume + region.log_determinant;
  const Matrix basis = embedding.times(region.axes.to_dense());
  body.limits =
      select(form.limits, needed_rows({std::move(region), std::move(first_normals)}, radius, progress));
  std::vector<double> shift = shift_of(hull);
  verify_equalities(body.polytope, hull.ranges(), shift, basis);
  body.frame = frame_of(body.polytope, body.limits, std::move(shift), basis, log_jacobian);
  if (body.frame.facets() > 0) rescale(body.frame, least_offset(body.frame));
}

/// The ways to search for a hull, in the order in which they are tried.
constexpr std::array<Caution, 4> cautions{
    {{}, {.coarse = true}, {.steady = true}, {.coarse = true, .steady = true}}};

/// Returns the conflict if the body is empty.
std::optional<Conflict> work_out(Prepared& body, Form form, Caution caution, const Progress& progress) {
  Hull hull(body.polytope, progress, caution);
  auto [exists, sizes] = find_interior(hull, progress);
  if (form == Form::sparse) sizes.reset();
  if (!exists) return hull.explain_conflict(body.polytope);
  if (hull.doubt()) body.caveat = explain_doubt(body.polytope, hull.doubt()->limits);
  if (hull.coordinates().empty()) {
    body.status = Status::point;
    body.frame.shift = shift_of(hull);
    return std::nullopt;
  }
  if (const auto endless = sizes ? std::nullopt : endless_variable(body.polytope, hull, progress))
    body.diagnosis = *endless + "; bound it, or replace every infinite bound with --default-bound";
  body.status = body.diagnosis.empty() ? Status::bounded : Status::unbounded;
  if (!sizes && favours_sparse_form(hull, form) && put_in_sparse_form(body, hull, form, progress))
    return std::nullopt;
  hull.balance(sizes ? *sizes : centre_from_inside(body, hull, progress));
  round_body(body, hull, progress);
  return std::nullopt;
}

void forget_results(Prepared& body) {
  Prepared fresh;
  fresh.polytope = std::move(body.polytope);
  body = std::move(fresh);
}

/// Why an attempt gave no body, if it gave none.
struct Failure {
  std::optional<Conflict> conflict;
  std::exception_ptr undecided;

  explicit operator bool() const { return conflict || undecided; }
};

Failure attempt(Prepared& body, Form form, bool steady, const Progress& progress) {
  try {
    try {
      forget_results(body);
      return {work_out(body, form, {.steady = steady}, progress), nullptr};
    } catch (const TooThin& fault) {
      forget_results(body);
      body.caveat = explain_doubt(body.polytope, {fault.limit});
      return {work_out(body, form, {.coarse = true, .steady = steady}, progress), nullptr};
    }
  } catch (const Undecided&) {
    return {std::nullopt, std::current_exception()};
  } catch (const NotConverged&) {
    if (progress.seconds_left() < 0) throw;
    return {std::nullopt, std::current_exception()};
  }
}

/// The size of the largest variable over the body, or rather more.
double extent_of(const Frame& frame) {
  double extent = 0;
  for (int j = 0; j < frame.variables(); ++j)
    extent = std::max(
        extent, std::abs(frame.shift[j]) + frame.dimension * view(frame.basis_rows().entries(j)).norm());
  return extent;
}

/// For repaired bounds. They are rounded in their turn, which may call for a far smaller repair.
Failure attempt_polished(Prepared& body, Form form, const Allowance& allowance, const Progress& progress) {
  Failure failure = attempt(body, form, true, progress);
  for (int round = 0; failure && round < 3; ++round) {
    const Allowance slight(body.polytope, polish_share * allowance.tolerance(), allowance.floor());
    const Repair repair = repair_bounds(body.polytope, slight, progress);
    if (repair.ranges.empty()) break;
    set_ranges(body.polytope, repair.ranges);
    failure = attempt(body, form, true, progress);
  }
  return failure;
}

/// Prepares the body with its bounds repaired, or leaves them as stated and says why not. The body's extent
/// is known only afterwards; if it is too small for the allowance, that shrinks, and the repair starts over.
Failure attempt_repaired(Prepared& body, Form form, Failure failure, Allowance& allowance,
                         const Progress& progress) {
  const std::vector<Range> stated = ranges_of(body.polytope);
  while (!failure.conflict || allowance.needed_for(*failure.conflict) <= allowance.tolerance()) {
    const Repair repair = repair_bounds(body.polytope, allowance, progress);
    if (repair.ranges.empty()) return {repair.conflict, nullptr};
    set_ranges(body.polytope, repair.ranges);
    const Failure again = attempt_polished(body, form, allowance, progress);
    const std::vector<Range> repaired = ranges_of(body.polytope);
    set_ranges(body.polytope, stated);
    const std::string report = explain_repair(body.polytope, repaired, allowance.tolerance());
    if (!again && report.empty()) return {};
    const double extent = again || body.status == Status::unbounded ? infinity : extent_of(body.frame);
    if (!again && extent >= allowance.floor() / 2) {
      set_ranges(body.polytope, repaired);
      body.caveat = report;
      return {};
    }
    if (again) break;
    allowance = Allowance(body.polytope, allowance.tolerance(), extent);
  }
  return failure;
}

}  // namespace

Prepared prepare(Polytope polytope, double tolerance, const Progress& progress, Form form) {
  const ProgressScope stage(progress, "preparing");
  validate(polytope);
  Prepared body;
  body.polytope = std::move(polytope);
  Failure failure = attempt(body, form, false, progress);
  if (!failure) return body;

  Allowance allowance(body.polytope, tolerance);
  const bool slight = !failure.conflict || failure.conflict->gap > -slight_gap;
  if (tolerance > 0) {
    failure = attempt_repaired(body, form, failure, allowance, progress);
  } else if (slight) {
    failure = attempt(body, form, true, progress);
  }
  if (!failure) return body;
  if (failure.undecided) std::rethrow_exception(failure.undecided);
  forget_results(body);
  if (failure.conflict) body.diagnosis = explain_emptiness(body.polytope, *failure.conflict, allowance);
  return body;
}

const Prepared& dense_form(const Body& handle, std::string_view purpose, const Progress& progress) {
  const Prepared& body = handle.prepared();
  const Frame& frame = body.frame;
  if (!frame.is_sparse()) return body;
  std::unique_lock lock(body.dense->mutex, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(50))) progress.poll("rounding");
  if (body.dense->body) return *body.dense->body;
  require_memory(bytes_for_rounding(frame.dimension, frame.facets(), frame.variables()),
                 fmt::format("{} needs the dense form of this sparse body, and rounding that in dimension {}",
                             purpose, frame.dimension));
  // Its bounds are already repaired.
  Prepared dense = prepare(body.polytope, 0, progress, Form::dense);
  if (dense.frame.dimension != frame.dimension) throw NotConverged(lost_equalities);
  return *(body.dense->body = std::make_shared<const Prepared>(std::move(dense)));
}

Hull hull_of(const Prepared& body, const Progress& progress) {
  for (const Caution caution : cautions) {
    Hull hull(body.polytope, progress, caution);
    try {
      if (find_interior(hull, progress).exists && hull.dimension() == body.frame.dimension) return hull;
    } catch (const NotConverged&) {
      if (progress.seconds_left() < 0) throw;
    }
  }
  throw NotConverged(lost_equalities);
}

Frame anchor_at(const Prepared& body, const Frame& frame, const Progress& progress) {
  Hull hull = hull_of(body, progress);
  std::vector<int> traced = indices(frame.variables());
  for (const int coordinate : hull.coordinates())
    if (coordinate >= frame.variables()) traced.push_back(coordinate);
  const Matrix gradients = gradients_of(body.polytope, traced, basis_of(frame));
  std::vector<DoubleDouble> values(hull.point().size());
  std::vector<double> sizes(values.size());
  for (int k = 0; k < gradients.rows(); ++k) {
    values[traced[k]] = value_at(body.polytope, traced[k], frame.shift);
    sizes[traced[k]] = std::abs(values[traced[k]].high) + gradients.row(k).norm();
  }
  hull.balance(sizes);
  hull.move_to(values);

  const Matrix basis = embedding_of(hull).to_dense() * view(select(sizes, hull.coordinates())).asDiagonal();
  return frame_of(body.polytope, body.limits, shift_of(hull), basis, ColumnSpace(basis).log_volume);
}

std::optional<std::string> find_endless_variable(const Polytope& polytope, const Progress& progress) {
  return endless_variable(polytope, Hull(polytope, progress), progress);
}

void require_points(const Prepared& body) {
  if (body.status == Status::empty) throw InputError("the body is empty: " + body.diagnosis);
}

}  // namespace inandout::prepare
