// The register-blocked matrix product behind every CPU kernel. Included by for_each_target.hpp.

namespace inandout::cpu::HWY_NAMESPACE {

/// A matrix whose entries are broadcast to all lanes.
template <class T>
struct Scalars {
  const T* data;
  std::ptrdiff_t row_stride;
  std::ptrdiff_t column_stride;

  HWY_INLINE std::ptrdiff_t column(int k) const { return k * column_stride; }
};

/// Some of the columns of such a matrix.
template <class T>
struct ChosenScalars {
  const T* data;
  std::ptrdiff_t row_stride;
  const int* columns;

  HWY_INLINE std::ptrdiff_t column(int k) const { return columns[k]; }
};

template <int rows, class Left, class T, class Consumer>
HWY_INLINE void multiply_block(const Left& left, int first, const T* panel, int depth, Consumer& consume) {
  Pack<T> sums[rows];
  HWY_UNROLL(8)
  for (auto& sum : sums) sum = T(0);
  const T* top = left.data + first * left.row_stride;
  HWY_UNROLL(2)
  for (int k = 0; k < depth; ++k, panel += Pack<T>::lanes) {
    const T* column = top + left.column(k);
    const auto right = Pack<T>::load(panel);
    HWY_UNROLL(8)
    for (int r = 0; r < rows; ++r)
      sums[r] = multiply_add(Pack<T>(column[r * left.row_stride]), right, sums[r]);
  }
  HWY_UNROLL(8)
  for (int r = 0; r < rows; ++r) consume(first + r, sums[r]);
}

/// As many sums as the registers hold.
template <class T>
inline constexpr int product_rows = Pack<T>::parts == 1 ? 8 : 12 / Pack<T>::parts;

/// Multiplies `left` (rows x depth) by a panel of `depth` packs, and calls consume(row, pack) for each row.
template <class Left, class T, class Consumer>
HWY_INLINE void multiply(const Left left, int rows, const T* panel, int depth, Consumer consume) {
  constexpr int block = product_rows<T>;
  int row = 0;
  for (; row + block <= rows; row += block) multiply_block<block>(left, row, panel, depth, consume);
  if (block > 4 && row + 4 <= rows) {
    multiply_block<4>(left, row, panel, depth, consume);
    row += 4;
  }
  if (row + 2 <= rows) {
    multiply_block<2>(left, row, panel, depth, consume);
    row += 2;
  }
  if (row < rows) multiply_block<1>(left, row, panel, depth, consume);
}

HWY_INLINE void transpose_four(const float* from, std::size_t from_stride, float* to, std::size_t to_stride) {
  const hn::FixedTag<float, 4> tag;
  const auto row = [&](int i) HWY_ATTR { return hn::LoadU(tag, from + i * from_stride); };
  const auto low_even = hn::InterleaveLower(tag, row(0), row(2));
  const auto low_odd = hn::InterleaveLower(tag, row(1), row(3));
  const auto high_even = hn::InterleaveUpper(tag, row(0), row(2));
  const auto high_odd = hn::InterleaveUpper(tag, row(1), row(3));
  hn::StoreU(hn::InterleaveLower(tag, low_even, low_odd), tag, to);
  hn::StoreU(hn::InterleaveUpper(tag, low_even, low_odd), tag, to + to_stride);
  hn::StoreU(hn::InterleaveLower(tag, high_even, high_odd), tag, to + 2 * to_stride);
  hn::StoreU(hn::InterleaveUpper(tag, high_even, high_odd), tag, to + 3 * to_stride);
}

HWY_NOINLINE inline void transpose(const float* from, std::size_t from_stride, std::size_t rows,
                                   std::size_t columns, float* to, std::size_t to_stride) {
  if (rows < 4 || columns < 4) {
    for (std::size_t i = 0; i < rows; ++i)
      for (std::size_t j = 0; j < columns; ++j) to[j * to_stride + i] = from[i * from_stride + j];
    return;
  }
  // A ragged last block overlaps the one before.
  for (std::size_t top = 0; top < rows; top += 4)
    for (std::size_t left = 0; left < columns; left += 4) {
      const std::size_t i = std::min(top, rows - 4);
      const std::size_t j = std::min(left, columns - 4);
      transpose_four(from + i * from_stride + j, from_stride, to + j * to_stride + i, to_stride);
    }
}

/// out (rows x stride) = left (rows x depth) times the panels (depth x stride).
HWY_NOINLINE inline void multiply_panels(const Scalars<float>& left, int rows, const float* panels, int depth,
                                         int stride, float* out) {
  for (int first = 0; first < stride; first += Floats::lanes)
    multiply(left, rows, panels + static_cast<std::size_t>(first) * depth, depth,
             [&](int row, const Floats& sum)
                 HWY_ATTR { sum.store(out + static_cast<std::size_t>(row) * stride + first); });
}

}  // namespace inandout::cpu::HWY_NAMESPACE
