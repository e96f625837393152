#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>

#include "host/formats/source.hpp"
#include "host/formats/text.hpp"
#include "host/formats/unpack.hpp"
#include "inandout/files.hpp"

namespace inandout::formats {

inline constexpr std::string_view vertex_list_advice =
    "a list of vertices (a V-representation) is not read; convert it to inequalities with "
    "`lrs body.ext body.ine`, or in Python with `E = scipy.spatial.ConvexHull(points).equations; "
    "E[:, -1] *= -1; np.savetxt('body.csv', E, delimiter=',')`";

/// How messages refer to a constraint that has no name of its own.
inline std::string row_name(std::size_t row, std::size_t line) {
  return fmt::format("row {} (line {})", row, line);
}

/// Solvers write a huge number where they mean no bound.
inline double model_bound(double value) {
  constexpr double least_infinite = 1e20;  // as in CPLEX and HiGHS
  return std::abs(value) >= least_infinite ? value * infinity : value;
}

/// Applies `model_bound` to a variable or constraint, and refuses it if no number can meet its bounds or its
/// objective coefficient is not finite. A message calls it by `kind` and its name.
template <class Bounded>
void settle(Bounded& item, const Source& source, std::string_view kind = "", std::size_t line = 0) {
  item.lower = model_bound(item.lower);
  item.upper = model_bound(item.upper);
  if (!(infinity > item.lower && item.upper > -infinity))
    source.fail(line, fmt::format("{}{} has the unusable bounds {} and {}", kind, shown(item.name),
                                  item.lower, item.upper));
  if constexpr (requires { item.objective; })
    if (!std::isfinite(item.objective))
      source.fail(line, fmt::format("{}{} has no finite objective coefficient", kind, shown(item.name)));
}

/// The linear part of a quadratic objective must not pass for the whole.
inline void mark_objective_quadratic(Polytope& polytope) {
  polytope.quadratic_objective = true;
  for (Variable& variable : polytope.variables) variable.objective = 0;
}

/// The H-representation of cdd and lrs: rows b, -a_1, ..., -a_d between `begin` and `end`.
Polytope read_ine(const Source& source);

/// The same rows after a line with their size, as LattE has them.
Polytope read_latte(const Source& source);

/// Rows a_1, ..., a_d, b, each meaning a . x <= b.
Polytope read_csv(const Source& source);

/// The steady-state fluxes of a metabolic model, one variable a reaction.
Polytope read_sbml(const Source& source);
Polytope read_cobra_json(const Source& source);

/// The feasible set of a linear program.
Polytope read_mps(const Source& source, const ReadOptions& options);
Polytope read_lp(const Source& source, const ReadOptions& options);

/// A COBRA toolbox model or a plain system, in MATLAB's format 5 or 7.3.
bool is_mat(std::string_view bytes);
Polytope read_mat(std::string_view bytes, const std::filesystem::path& path);

/// The same arrays as NumPy saves them.
bool is_npz(const std::vector<File>& files);
Polytope read_npz(const std::vector<File>& files, const Source& source);

}  // namespace inandout::formats
