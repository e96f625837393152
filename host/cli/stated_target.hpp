#pragma once

#include <optional>

#include "inandout/files.hpp"
#include "inandout/target.hpp"

namespace inandout::cli {

struct TargetArguments {
  Target kind;  ///< without its parameters
  std::string mean;
  std::optional<double> sigma;
  std::string covariance;
  std::string slope;
};

/// The target of the command line, with the labels that its files have.
class StatedTarget {
 public:
  StatedTarget(const TargetArguments& arguments, const Control& control);

  Target as_written() const { return with(vector_.values, covariance_.values); }
  /// With its labelled entries in the order of the polytope's variables.
  Target operator()(const Polytope& polytope) const;

 private:
  Target with(std::vector<double> vector, std::vector<double> covariance) const;

  const TargetArguments& arguments_;
  Table vector_;  ///< the mean or the slope, as one row
  Table covariance_;
};

}  // namespace inandout::cli
