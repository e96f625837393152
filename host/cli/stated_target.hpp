#pragma once

#include "host/cli/arguments.hpp"

namespace inandout::cli {

/// The target of the command line, with the labels that its files have.
class StatedTarget {
 public:
  StatedTarget(const TargetArguments& arguments, const Control& control);

  /// With its labelled entries in the order of the polytope's variables.
  Target on(const Polytope& polytope) const;
  /// Without labels, it is that of the target itself.
  std::uint32_t checksum() const;

 private:
  Target with(std::vector<double> vector, std::vector<double> covariance) const;

  const TargetArguments& arguments_;
  Table vector_;  ///< the mean or the slope, as one row
  Table covariance_;
};

}  // namespace inandout::cli
