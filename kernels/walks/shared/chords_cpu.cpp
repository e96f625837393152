// Chord walks on the CPU: a chain in each lane.
#include "kernels/walks/shared/lines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/walks/shared/chords_cpu.cpp"
#include "kernels/cpu/for_each_target.hpp"

HWY_BEFORE_NAMESPACE();
#include "kernels/walks/shared/chords-inl.hpp"

namespace inandout::cpu::HWY_NAMESPACE {
namespace {

class ChordGroup : public Group {
 public:
  ChordGroup(const Launch& launch, const ChordTables& tables, int first)
      : Group(launch, first),
        tables_(tables),
        storage_(tables.facets + tables.couplings),
        slacks_(storage_.data()) {}

  HWY_INLINE Floats& slack(int i) { return slacks_[i]; }

  HWY_NOINLINE void refresh_slacks() {
    multiply(Scalars<float>{tables_.rows, round_up(size(), 4), 1}, tables_.facets, floats_of(points()),
             size(), [&](int facet, const Floats& height) HWY_ATTR { slacks_[facet] = 1.0F - height; });
  }

 private:
  const ChordTables& tables_;
  Vectors storage_;
  Floats* slacks_;
};

HWY_NOINLINE void run_chord_group(const Launch& launch, const ChordTables& tables, int first) {
  ChordGroup group(launch, tables, first);
  if (!launch.potential.uniform) {
    run_chords<Floats, PotentialPass>(launch, tables, group);
  } else if (tables.crossings != nullptr) {
    run_chords<Floats, SparsePass>(launch, tables, group);
  } else {
    run_chords<Floats, DensePass>(launch, tables, group);
  }
  for (int lane = 0; lane < group_size; ++lane)
    group.count(lane, {static_cast<std::uint64_t>(launch.steps) * launch.draws, 0});
}

class ChordWalker final : public Walker {
 public:
  explicit ChordWalker(std::shared_ptr<Lines> lines) : lines_(std::move(lines)) {}

  void run(const Launch& launch) override {
    Lines& lines = *lines_;
    lines.update(launch);
    const ChordTables tables{lines.facets,
                             lines.first,
                             lines.count,
                             lines.order.data(),
                             lines.rows.data(),
                             lines.directions.data(),
                             lines.speeds.data(),
                             lines.starts.data(),
                             lines.crossings.data(),
                             lines.term_starts.data(),
                             lines.terms.data(),
                             lines.couplings};
    for_each_group(launch.chains, group_size, true,
                   [&](int first) { run_chord_group(launch, tables, first); });
  }

 private:
  std::shared_ptr<Lines> lines_;
};

}  // namespace

std::unique_ptr<Walker> chord_walker(std::shared_ptr<Lines> lines) {
  return std::make_unique<ChordWalker>(std::move(lines));
}

}  // namespace inandout::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace inandout::cpu {

HWY_EXPORT(chord_walker);
std::unique_ptr<Walker> make_chord_walker(std::shared_ptr<Lines> lines) {
  return HWY_DYNAMIC_DISPATCH(chord_walker)(std::move(lines));
}

}  // namespace inandout::cpu
#endif
