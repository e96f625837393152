// From the rounded body to the user's variables, in double precision. Included by kernels.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// Maps `count` points to rows.
void map_back_block(const MapTables& map, const float* points, int count, double* rows) {
  const int d = map.dimension;
  const std::vector<double> z(points, points + static_cast<std::size_t>(count) * d);
  const Scalars<double> left{z.data(), d, 1};

  std::vector<Doubles> gauges(count);
  for (int first = 0; first < map.facets; first += Doubles::lanes)
    multiply(left, count, map.facet_panels + static_cast<std::size_t>(first) * d, d,
             [&](int row, const Doubles& heights) HWY_ATTR { gauges[row] = maximum(gauges[row], heights); });
  for (Doubles& gauge : gauges) gauge = factor_to_inside(gauge.largest());
  const std::vector<Doubles>& factors = gauges;

  for (int first = 0; first < map.variables; first += Doubles::lanes) {
    const Doubles shift = Doubles::load(map.shift + first);
    const Doubles lower = Doubles::load(map.lower + first);
    const Doubles upper = Doubles::load(map.upper + first);
    const int width = std::min(Doubles::lanes, map.variables - first);
    multiply(left, count, map.basis_panels + static_cast<std::size_t>(first) * d, d,
             [&](int row, const Doubles& offset) HWY_ATTR {
               minimum(maximum(multiply_add(factors[row], offset, shift), lower), upper)
                   .store_first(width, rows + static_cast<std::size_t>(row) * map.variables + first);
             });
  }
}

}  // namespace inandout::cpu::HWY_NAMESPACE
