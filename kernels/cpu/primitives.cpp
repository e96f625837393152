// Compiles the primitives once for each instruction set, and picks one at run time.
#include "kernels/primitives.hpp"

#include "kernels/cpu/map_back.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/primitives.cpp"
#include "kernels/cpu/for_each_target.hpp"

HWY_BEFORE_NAMESPACE();
#include "kernels/cpu/map_back-inl.hpp"

namespace inandout::cpu::HWY_NAMESPACE {

void multiply_rows(const float* rows, int count, const float* panels, int depth, int stride, float* out) {
  multiply_panels({rows, depth, 1}, count, panels, depth, stride, out);
}

void multiply_sparse_rows(const float* rows, int count, int depth, const SparsePanels<float>& panels,
                          float* out) {
  const std::size_t stride = panels.count() * Floats::lanes;
  for (int panel = 0; panel < panels.count(); ++panel, out += Floats::lanes)
    multiply_sparse(rows, count, depth, panels, panel,
                    [&](int row, const Floats& sum) HWY_ATTR { sum.store(out + row * stride); });
}

void random_block(const Stream& stream, std::uint64_t position, std::uint32_t block, std::uint32_t* words,
                  float* normals) {
  const Noise<Floats, Words> noise(stream, Words::counting_from(0));
  const Block<Words> bits = noise.words(position, block);
  for (int i = 0; i < 4; ++i) bits.word[i].store(words + i * group_size);
  Floats values[normals_per_block];
  noise.normals(position, block, values);
  for (int i = 0; i < normals_per_block; ++i) values[i].store(normals + i * group_size);
}

Primitives target_primitives() {
  return {HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET),
          multiply_rows,
          multiply_sparse_rows,
          map_points,
          map_back_block,
          random_block};
}

}  // namespace inandout::cpu::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inandout::cpu {

HWY_EXPORT(target_primitives);

Primitives primitives() { return HWY_DYNAMIC_DISPATCH(target_primitives)(); }

}  // namespace inandout::cpu
#endif
