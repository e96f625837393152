// From the rounded body to the user's variables, in double precision. Included by kernels.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// Maps `count` points to rows.
void map_back_block(const MapTables& map, const float* points, int count, double* rows) {
  const int d = map.dimension;
  std::vector<double> z(points, points + static_cast<std::size_t>(count) * d);
  const Scalars<double> left{z.data(), d, 1};

  std::vector<Doubles> gauges(count);
  for (int first = 0; first < map.facets; first += Doubles::lanes)
    multiply(left, count, map.facet_panels + static_cast<std::size_t>(first) * d, d,
             [&](int row, const Doubles& heights) HWY_ATTR { gauges[row] = maximum(gauges[row], heights); });
  for (std::size_t row = 0; row < gauges.size(); ++row)
    if (const double factor = factor_to_inside(gauges[row].largest()); factor != 1)
      for (int j = 0; j < d; ++j) z[row * d + j] *= factor;

  for (int first = 0; first < map.variables; first += Doubles::lanes) {
    const Doubles shift = Doubles::load(map.shift + first);
    const Doubles lower = Doubles::load(map.lower + first);
    const Doubles upper = Doubles::load(map.upper + first);
    const int width = std::min(Doubles::lanes, map.variables - first);
    multiply(left, count, map.basis_panels + static_cast<std::size_t>(first) * d, d,
             [&](int row, const Doubles& offset) HWY_ATTR {
               minimum(maximum(shift + offset, lower), upper)
                   .store_first(width, rows + static_cast<std::size_t>(row) * map.variables + first);
             });
  }
}

}  // namespace inandout::cpu::HWY_NAMESPACE
