#pragma once

#include <optional>
#include <string>

#include "host/prepare/hull.hpp"

namespace inandout::prepare {

/// Everything from the user's polytope to its frame. Bounds are repaired only if that fails without.
Prepared prepare(Polytope polytope, double tolerance, const Progress& progress, Form form = Form::automatic);

/// The body itself unless it is sparse. Else it is rounded, once, for the `purpose` that a refusal names.
const Prepared& dense_form(const Body& handle, std::string_view purpose, const Progress& progress);

/// Finds its hull again, with a point inside.
Hull hull_of(const Prepared& body, const Progress& progress);

/// The body about the origin of one of its frames, in unrounded coordinates that are exact there.
Frame anchor_at(const Prepared& body, const Frame& frame, const Progress& progress);

/// For a polytope that is not empty, says which variable has no end, if one has none.
std::optional<std::string> find_endless_variable(const Polytope& polytope, const Progress& progress);

/// Throws `InputError`, with the diagnosis, if the body is empty.
void require_points(const Prepared& body);

}  // namespace inandout::prepare
