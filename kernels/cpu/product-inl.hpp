// The register-blocked matrix product behind every CPU kernel. Included by kernels.cpp.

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
HWY_INLINE void multiply_block(const Left& left, int first, const T* panel, int depth,
                               Consumer& consume) {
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

/// Multiplies `left` (rows x depth) by a panel of `depth` packs, and calls consume(row, pack) for each row.
template <class Left, class T, class Consumer>
HWY_INLINE void multiply(const Left left, int rows, const T* panel, int depth, Consumer consume) {
  // As many sums as the registers hold.
  constexpr int block = Pack<T>::parts == 1 ? 8 : 12 / Pack<T>::parts;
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

/// out (rows x stride) = left (rows x depth) times the panels (depth x stride).
HWY_NOINLINE inline void multiply_panels(const Scalars<float>& left, int rows, const float* panels, int depth,
                                         int stride, float* out) {
  for (int first = 0; first < stride; first += Floats::lanes)
    multiply(left, rows, panels + static_cast<std::size_t>(first) * depth, depth,
             [&](int row, const Floats& sum)
                 HWY_ATTR { sum.store(out + static_cast<std::size_t>(row) * stride + first); });
}

}  // namespace inandout::cpu::HWY_NAMESPACE
