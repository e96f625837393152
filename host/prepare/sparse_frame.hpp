// The sparse form of a body: slack coordinates, read off its tableau at the analytic centre.
#pragma once

#include "host/prepare/sparse_region.hpp"

namespace inandout::prepare {

/// Under the first, rounding takes a few seconds at most, and serves every job. Past the second it would take
/// hours, so the sparse form is kept however much it fills in and however slowly it mixes.
inline constexpr int least_sparse_dimension = 1000;
inline constexpr int most_dense_dimensions = 12'000;

bool favours_sparse_form(const Hull& hull, Form form = Form::automatic);

/// Takes a hull whose point is inside, and sets the body's frame and limits. False if the tableau fills in;
/// the point is then still inside. Throws `Undecided`.
bool put_in_sparse_form(Prepared& body, Hull& hull, Form form, const Progress& progress);

/// Its two steps. The first is false if the centre was not found, or the tableau filled in.
bool centre_and_choose_axes(SparseRegion& region, const Progress& progress);
Frame sparse_frame_of(const Polytope& polytope, const Hull& hull, const SparseRegion& region);

}  // namespace inandout::prepare
