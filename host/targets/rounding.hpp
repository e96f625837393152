#pragma once

#include "host/prepare/region.hpp"
#include "host/prepare/sparse_region.hpp"

namespace inandout::targets {

/// Throws `InputError` unless a parameter has `count` entries, all finite.
void require_numbers(const std::vector<double>& values, std::size_t count, std::string_view name);

/// Puts a target's potential on the region of a frame.
using Potential = std::function<void(prepare::Region&, const Frame&)>;

/// The body rounded for a potential, on axes that make its precision diagonal.
Frame frame_for(const Prepared& body, const Potential& put_potential, const Progress& progress);

/// The same for a sparse body.
using SparsePotential = std::function<void(prepare::SeparablePotential&)>;
Frame frame_for(const Prepared& body, const SparsePotential& put_potential, const Progress& progress);

}  // namespace inandout::targets
