#include "host/formats/linear_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <io/FilereaderLp.h>
#include <io/FilereaderMps.h>
#include <sys/mman.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"
#include "inandout/error.hpp"

namespace inandout::formats {
namespace {

/// Calls HiGHS's readers directly: `Highs::readModel` would drop small coefficients and refuse large ones.
HighsLp parse(const LinearProgram& program, const Source& source) {
  // They take only a path, so the text goes into a file that lives in memory.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      ::fdopen(::memfd_create("program", MFD_CLOEXEC), "w"), std::fclose);
  if (!file || std::fputs(program.text.c_str(), file.get()) < 0 || std::fflush(file.get()) != 0)
    throw Error("cannot pass the model to HiGHS: " + std::generic_category().message(errno));
  const std::string path = fmt::format("/proc/self/fd/{}", ::fileno(file.get()));

  HighsOptions options;
  options.output_flag = false;
  HighsModel model;
  const FilereaderRetcode outcome = program.syntax == LinearProgram::Syntax::mps
                                        ? FilereaderMps().readModelFromFile(options, path, model)
                                        : FilereaderLp().readModelFromFile(options, path, model);
  if ((outcome != FilereaderRetcode::kOk && outcome != FilereaderRetcode::kWarning) ||
      std::cmp_not_equal(model.lp_.num_col_, program.variables.names().size()) ||
      std::cmp_not_equal(model.lp_.num_row_, program.constraint_names.size()))
    source.fail("HiGHS cannot read the model");
  return std::move(model.lp_);
}

void refuse_integers(const HighsLp& lp, const Polytope& polytope, const Source& source) {
  constexpr std::size_t listed = 5;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (std::size_t j = 0; j < lp.integrality_.size(); ++j)
    if (lp.integrality_[j] != HighsVarType::kContinuous && ++count <= listed)
      names.push_back(shown(polytope.variables[j].name));
  if (count > 0)
    source.fail(fmt::format(
        "integer variables make the set not convex: {}{}. To treat them as continuous, use "
        "--relax-integers (relax_integers in the library)",
        fmt::join(names, ", "), count > listed ? fmt::format(" and {} more", count - listed) : ""));
}

template <class Bounded>
void check_bounds(const Bounded& item, const Source& source) {
  if (!(infinity > item.lower && item.upper > -infinity))
    source.fail(
        fmt::format("{} has the unusable bounds {} and {}", shown(item.name), item.lower, item.upper));
}

}  // namespace

Polytope feasible_set(const LinearProgram& program, const Source& source, const ReadOptions& options) {
  const std::vector<std::string>& names = program.variables.names();
  if (names.empty()) source.fail("the model has no variables");
  const HighsLp lp = parse(program, source);

  Polytope polytope;
  polytope.maximise = lp.sense_ == ObjSense::kMaximize;
  for (int i = 0; i < lp.num_row_; ++i) {
    polytope.constraints.push_back(
        {program.constraint_names[i], {}, model_bound(lp.row_lower_[i]), model_bound(lp.row_upper_[i])});
    check_bounds(polytope.constraints.back(), source);
  }
  for (int j = 0; j < lp.num_col_; ++j) {
    polytope.variables.push_back(
        {names[j], model_bound(lp.col_lower_[j]), model_bound(lp.col_upper_[j]), lp.col_cost_[j]});
    check_bounds(polytope.variables.back(), source);
    for (auto k = lp.a_matrix_.start_[j]; k < lp.a_matrix_.start_[j + 1]; ++k)
      polytope.constraints[lp.a_matrix_.index_[k]].terms.push_back({j, lp.a_matrix_.value_[k]});
  }
  if (!options.relax_integers) refuse_integers(lp, polytope, source);
  return polytope;
}

}  // namespace inandout::formats
