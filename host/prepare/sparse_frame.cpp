#include "host/prepare/sparse_frame.hpp"

#include "host/prepare/centre.hpp"
#include "host/prepare/frame.hpp"
#include "host/prepare/half_spaces.hpp"
#include "host/prepare/inequality_form.hpp"
#include "host/prepare/tolerances.hpp"

namespace inandout::prepare {
namespace {

/// Of all the entries that the variables and the tableau's rows could have. Far from the centre, a long row
/// may be copied into many others for a while.
constexpr double most_share_filled = 0.05;
constexpr double most_share_filled_on_the_way = 0.3;

double most_entries(const Hull& hull, Form form, double share) {
  if (form == Form::sparse || hull.dimension() > most_dense_dimensions) return infinity;
  return share * hull.dimension() * static_cast<double>(hull.ranges().size());
}

/// As for the dense form, a Gaussian about the point gives an unbounded body a centre.
SeparablePotential potential_for(const Prepared& body, const Hull& hull) {
  SeparablePotential potential(std::ssize(hull.ranges()));
  if (body.status == Status::bounded) return potential;
  for (const int coordinate : hull.coordinates()) {
    potential.mean[coordinate] = hull.point()[coordinate].high;
    potential.precision[coordinate] =
        std::pow(hull.units()[coordinate] + std::abs(potential.mean[coordinate]), -2);
  }
  return potential;
}

/// Each limit as a row . z <= 1.
SparseRows facets_of(const SparseRegion& region) {
  SparseRows facets(static_cast<int>(region.dimension()));
  for (Index i = 0; const auto [quantity, upper] : region.limits()) {
    const double slack = (upper ? 1 : -1) * region.slacks[i++];
    for (SparseMatrix::InnerIterator term(region.gradients(), quantity); term; ++term)
      facets.add(static_cast<int>(term.col()), term.value() / slack);
    facets.end_row();
  }
  return facets;
}

/// Leaves out the facets that cannot be reached within the box of those that bound one coordinate each.
std::vector<int> needed_facets(const Rows& facets) {
  std::vector<Range> box(facets.width, {-infinity, infinity});
  for (std::size_t i = 0; i < facets.count(); ++i)
    if (facets.entries(i).size() == 1)
      facets.for_each_entry(i, [&](int axis, double speed) {
        if (double& end = box[axis].end(speed > 0); std::abs(1 / speed) < std::abs(end)) end = 1 / speed;
      });
  return indices_where(facets.count(), [&](int i) {
    double height = 0;
    facets.for_each_entry(i, [&](int axis, double speed) { height += speed * box[axis].end(speed > 0); });
    return facets.entries(i).size() == 1 || height > 1 + redundancy_margin;
  });
}

/// The checks that `frame_of` and `verify_equalities` make of a dense frame.
void verify(const Polytope& polytope, const Hull& hull, const SparseRegion& region,
            std::span<const double> shift) {
  const Vector sizes = region.sizes();
  for (Index i = 0; const Limit limit : region.limits())
    if (!(region.slacks[i++] > tolerance::resolution * magnitude_of(polytope, limit.quantity, sizes)))
      throw TooThin(polytope, limit);

  Vector gradient = Vector::Zero(region.dimension());
  for (int quantity = hull.variables(); quantity < sizes.size(); ++quantity) {
    ProgressScope::poll_at(quantity);
    if (!hull.ranges()[quantity].fixed()) continue;
    const auto for_each_entry = [&](const auto& visit) {
      for (const auto [variable, coefficient] : polytope.constraints[quantity - hull.variables()].terms)
        for (SparseMatrix::InnerIterator term(region.gradients(), variable); term; ++term)
          visit(gradient[term.col()], coefficient * term.value());
    };
    double square = 0;
    for_each_entry([](double& sum, double term) { sum += term; });
    for_each_entry([&](double& sum, double /*term*/) { square += std::pow(std::exchange(sum, 0), 2); });
    verify_equality(polytope, quantity, hull.ranges()[quantity].lower, shift, sizes, std::sqrt(square));
  }
}

}  // namespace

bool favours_sparse_form(const Hull& hull, Form form) {
  if (form != Form::automatic) return form == Form::sparse;
  return hull.dimension() >= least_sparse_dimension &&
         static_cast<double>(hull.tableau().entry_count()) <= most_entries(hull, form, most_share_filled);
}

bool centre_and_choose_axes(SparseRegion& region, const Progress& progress) {
  if (!find_centre(region, progress)) return false;
  const ProgressScope stage(progress, "choosing axes");
  return region.choose_axes(region.slacks.array().square().inverse());
}

Frame sparse_frame_of(const Polytope& polytope, const Hull& hull, const SparseRegion& region) {
  std::vector<double> shift = shift_of(hull);
  verify(polytope, hull, region, shift);
  SparseRows facets = facets_of(region);
  SparseRows basis;
  for (int variable = 0; variable < hull.variables(); ++variable) {
    for (SparseMatrix::InnerIterator term(region.gradients(), variable); term; ++term)
      basis.add(static_cast<int>(term.col()), term.value());
    basis.end_row();
  }
  return {.dimension = facets.width,
          .normals = std::move(facets.values),
          .offsets = std::vector<double>(region.limits().size(), 1),
          .basis = std::move(basis.values),
          .shift = std::move(shift),
          .oracle = nullptr,
          .normal_pattern = std::move(facets.pattern),
          .basis_pattern = std::move(basis.pattern)};
}

bool put_in_sparse_form(Prepared& body, Hull& hull, Form form, const Progress& progress) {
  SparseRegion region(hull, tightest_limits(hull), potential_for(body, hull),
                      most_entries(hull, form, most_share_filled_on_the_way));
  for (Index i = 0; i < region.slacks.size(); ++i)
    if (!(region.slacks[i] > 0)) throw TooThin(body.polytope, region.limits()[i]);
  // Redundant facets push the centre aside, and show only in coordinates that suit it. So there are two
  // rounds.
  for (int round = 0; round < 2; ++round) {
    if (!centre_and_choose_axes(region, progress)) return false;
    const std::vector<int> needed = needed_facets(facets_of(region).view());
    if (std::ssize(needed) == region.slacks.size()) break;
    region.keep_rows(needed);
  }
  body.frame = sparse_frame_of(body.polytope, hull, region);
  body.limits = region.limits();
  return true;
}

}  // namespace inandout::prepare
