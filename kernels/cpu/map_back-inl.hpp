// From the walks' frame to the user's variables, in double precision. Included by primitives.cpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// Calls consume(row, pack) with the product of each of `count` points and one panel.
template <class T, class Consumer>
HWY_INLINE void multiply_sparse(const T* points, int count, int dimension, const SparsePanels<T>& panels,
                                int panel, Consumer consume) {
  const std::size_t start = panels.starts[panel];
  multiply(ChosenScalars<T>{points, dimension, panels.columns.data() + start}, count,
           panels.values.data() + start * panels.width, static_cast<int>(panels.starts[panel + 1] - start),
           consume);
}

/// The largest size of a coordinate, and at least 1.
HWY_INLINE float largest_size(const float* points, std::size_t size) {
  // Sizes order as their bits do, which lets the loop be vectorised.
  auto largest = std::bit_cast<std::int32_t>(1.0F);
  for (std::size_t i = 0; i < size; ++i)
    largest = std::max(largest, std::bit_cast<std::int32_t>(points[i]) & 0x7fffffff);
  return std::bit_cast<float>(largest);
}

/// Widens `count` points of a record, from number `first` on, to double precision.
HWY_INLINE void widen(const float* points, const Dither& dither, std::size_t first, int count, int dimension,
                      double* wide) {
  while (count > 0) {
    const int in_draw = std::min(count, static_cast<int>(dither.chains - first % dither.chains));
    const std::uint32_t size = in_draw * dimension;
    const std::uint32_t number = dither.number_of(first, dimension);
    if (dither.inward) {
      for (std::uint32_t start = 0; start < size; start += dimension)
        for (int j = 0; j < dimension; ++j)
          wide[start + j] = points[start + j] * inward_factor(number + start);
    } else {
      for (std::uint32_t i = 0; i < size; ++i) wide[i] = dithered(points[i], number + i);
    }
    points += size;
    wide += size;
    first += in_draw;
    count -= in_draw;
  }
}

/// The largest exact height among the facets from `first` on whose screened heights leave a doubt.
HWY_NOINLINE double doubted_height(const MapBack& map, int first, const Floats& excess, const double* point) {
  float excesses[Floats::lanes];
  excess.store(excesses);
  double height = 0;
  for (int i = 0; i < Floats::lanes; ++i)
    if (excesses[i] > 0) height = std::max(height, map.height(first + i, point));
  return height;
}

void map_points(const PointMap& map, const double* points, int count, double* rows) {
  const std::size_t variables = map.variables;
  // A masked store is slow, so the ragged last panel goes first and spills into values that come later.
  const std::size_t end = count * variables;
  for (int panel = map.basis.count() - 1; panel >= 0; --panel) {
    const int first = panel * Doubles::lanes;
    const double *shift = &map.shift[first], *lower = &map.lower[first], *upper = &map.upper[first];
    const int width = std::min(Doubles::lanes, map.variables - first);
    multiply_sparse(
        points, count, map.dimension, map.basis, panel, [&](int row, const Doubles& offset) HWY_ATTR {
          const std::size_t place = row * variables + first;
          minimum(maximum(offset + Doubles::load(shift), Doubles::load(lower)), Doubles::load(upper))
              .store_first(place + Doubles::lanes <= end ? Doubles::lanes : width, rows + place);
        });
  }
}

/// Maps `count` points of a record, at most `map_block`, to rows.
void map_back_block(const MapBack& map, const float* record, const Dither& dither, std::size_t first_point,
                    int count, double* rows) {
  const int d = map.dimension;
  const float* points = record + first_point * d;
  const std::size_t size = static_cast<std::size_t>(count) * d;
  const auto wide = std::make_unique_for_overwrite<double[]>(size);
  widen(points, dither, first_point, count, d, wide.get());
  const float largest = largest_size(points, size);

  double gauges[map_block] = {};
  for (int panel = 0; panel < map.screen.count(); ++panel) {
    const int first = panel * Floats::lanes;
    const Floats limits = 1.0F - largest * Floats::load(&map.screen_errors[first]);
    multiply_sparse(points, count, d, map.screen, panel, [&](int row, const Floats& heights) HWY_ATTR {
      if (HWY_UNLIKELY(any(heights > limits)))
        gauges[row] = std::max(gauges[row], doubted_height(map, first, heights - limits, &wide[row * d]));
    });
  }
  for (int row = 0; row < count; ++row)
    if (gauges[row] > 1)
      for (int j = 0; j < d; ++j) wide[row * d + j] *= factor_to_inside(gauges[row]);

  map_points(map.to_rows, wide.get(), count, rows);
}

}  // namespace inandout::cpu::HWY_NAMESPACE
