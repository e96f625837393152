#pragma once

#include <sbml/Model.h>

#include <string>
#include <unordered_set>

namespace inandout::formats {

/// The species that are not balanced.
struct Boundary {
  std::unordered_set<std::string> species;
  std::string note;  ///< for the user, where the suffix _b had to be judged
};

/// Goes by `boundaryCondition` or, in old models that never set it, by the suffix _b.
Boundary find_boundary(const LIBSBML_CPP_NAMESPACE_QUALIFIER Model& model);

}  // namespace inandout::formats
