#pragma once

#include <string>
#include <string_view>

#include "host/formats/source.hpp"

namespace inandout::formats {

/// The document as libSBML should see it: within the limits, with no entity declarations, and without the
/// notes, annotations, formulas and genes. Those take most of libSBML's time and do not shape the polytope.
/// Every line keeps its number. XML libraries do this job worse; docs/formats.md has the measurements.
std::string essential_sbml(const Source& source);

/// An SBML id as cobrapy spells it: each __N__ becomes the character N, and then the prefix is dropped.
std::string cobra_id(std::string_view id, std::string_view prefix);

}  // namespace inandout::formats
