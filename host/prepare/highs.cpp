#include "host/prepare/highs.hpp"

#include <interfaces/highs_c_api.h>

#include <Eigen/SparseCore>
#include <exception>
#include <memory>

namespace inandout::prepare {
namespace {

/// HiGHS refuses a row that names a variable twice, so such terms are summed.
auto sparse_rows(const Polytope& polytope) {
  std::vector<Eigen::Triplet<double, HighsInt>> terms;
  for (int row = 0; row < std::ssize(polytope.constraints); ++row) {
    ProgressScope::poll_at(row);
    for (const auto [variable, coefficient] : polytope.constraints[row].terms)
      if (coefficient != 0) terms.emplace_back(row, variable, coefficient);
  }
  Eigen::SparseMatrix<double, Eigen::RowMajor, HighsInt> rows(std::ssize(polytope.constraints),
                                                              std::ssize(polytope.variables));
  rows.setFromTriplets(terms.begin(), terms.end());
  return rows;
}

bool pass_problem(void* highs, const Polytope& polytope, const std::vector<Term>& gain) {
  const auto n = static_cast<HighsInt>(polytope.variables.size());
  Eigen::VectorXd costs = Eigen::VectorXd::Zero(n);
  for (const auto [variable, coefficient] : gain) costs[variable] = coefficient;
  costs.normalize();
  std::vector<double> lower;
  std::vector<double> upper;
  for (const Range range : ranges_of(polytope)) {
    lower.push_back(std::min(range.lower, range.upper));
    upper.push_back(range.upper);
  }
  const auto rows = sparse_rows(polytope);
  return Highs_passLp(highs, n, rows.rows(), rows.nonZeros(), kHighsMatrixFormatRowwise,
                      kHighsObjSenseMaximize, 0, costs.data(), lower.data(), upper.data(), lower.data() + n,
                      upper.data() + n, rows.outerIndexPtr(), rows.innerIndexPtr(),
                      rows.valuePtr()) != kHighsStatusError;
}

/// An exception must not pass through HiGHS, so it is kept in `stop` until the run has ended.
void poll_between_steps(int /*type*/, const char* /*message*/, const HighsCallbackDataOut* /*state*/,
                        HighsCallbackDataIn* reply, void* stop) {
  std::exception_ptr& reason = *static_cast<std::exception_ptr*>(stop);
  try {
    if (!reason) ProgressScope::poll();
  } catch (...) {
    reason = std::current_exception();
  }
  reply->user_interrupt = reason ? 1 : 0;
}

Place place_of(HighsInt status) {
  if (status == kHighsBasisStatusBasic) return Place::basic;
  if (status == kHighsBasisStatusLower) return Place::lower;
  return status == kHighsBasisStatusUpper ? Place::upper : Place::free;
}

}  // namespace

std::vector<Place> guess_optimal_vertex(const Polytope& polytope, const std::vector<Term>& gain,
                                        const Progress& progress) {
  const ProgressScope stage(progress, "solving a linear program");
  const std::unique_ptr<void, void (*)(void*)> owner(Highs_create(), Highs_destroy);
  void* highs = owner.get();
  Highs_setBoolOptionValue(highs, "output_flag", 0);
  // The serial simplex method takes the same steps every time. Presolve could not be interrupted, and leaves
  // no vertex when it finds the problem unbounded.
  Highs_setIntOptionValue(highs, "threads", 1);
  Highs_setStringOptionValue(highs, "solver", "simplex");
  Highs_setStringOptionValue(highs, "presolve", "off");
  if (!pass_problem(highs, polytope, gain)) return {};

  std::exception_ptr stop;
  Highs_setCallback(highs, poll_between_steps, &stop);
  Highs_startCallback(highs, kHighsCallbackSimplexInterrupt);
  const HighsInt outcome = Highs_run(highs);
  if (stop) std::rethrow_exception(stop);
  HighsInt validity = kHighsBasisValidityInvalid;
  Highs_getIntInfoValue(highs, "basis_validity", &validity);
  if (outcome == kHighsStatusError || validity != kHighsBasisValidityValid) return {};

  std::vector<HighsInt> statuses(quantity_count(polytope));
  Highs_getBasis(highs, statuses.data(), statuses.data() + polytope.variables.size());
  std::vector<Place> places(statuses.size());
  std::ranges::transform(statuses, places.begin(), place_of);
  return places;
}

}  // namespace inandout::prepare
