#pragma once

#include <string>
#include <vector>

#include "host/prepare/indices.hpp"
#include "host/prepare/prepared.hpp"

// A quantity is anything with bounds: the variables come first, then the sums of the constraints.
namespace inandout::prepare {

struct Range {
  double lower;
  double upper;

  bool fixed() const { return lower == upper; }
  double end(bool at_upper) const { return at_upper ? upper : lower; }
  double& end(bool at_upper) { return at_upper ? upper : lower; }
};

/// Throws `InputError` for a polytope that is too large, or holds a number or an index that makes no sense.
void validate(const Polytope& polytope);
void validate_tolerance(double tolerance);

int quantity_count(const Polytope& polytope);
std::vector<Term> terms_of(const Polytope& polytope, int quantity);
Range range_of(const Polytope& polytope, int quantity);
std::vector<Range> ranges_of(const Polytope& polytope);
void set_ranges(Polytope& polytope, const std::vector<Range>& ranges);
std::string name_of(const Polytope& polytope, int quantity);
/// A few of the limits, for a message: "ATPM >= 8.39, row 3 and 4 more".
std::string describe(const Polytope& polytope, const std::vector<Limit>& limits);

/// A typical size for each quantity, from equilibrating coefficients and bounds. It steers the choice of
/// pivots and the starting point, and bears on a tolerance only for a body that would otherwise be refused.
std::vector<double> units_of(const Polytope& polytope);

}  // namespace inandout::prepare
