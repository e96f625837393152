// Included through all-inl.hpp.

namespace inandout::INANDOUT_BACK_END {

/// Hit-and-run and coordinate hit-and-run, for the uniform law. All chains share each step's direction, so
/// the facets' speeds along it come from a table. Given the directions the chains are independent and exact.
///
/// `chains` is the back end's storage: `point(j)`, `slack(i)`, `refresh_slacks()` and `record(draw)`.
template <class V, class Chains>
INANDOUT_FN void run_chords(const Leg& leg, const ChordTables& tables, Chains& chains) {
  // Carried slacks drift, and recomputing them costs as much as about d / 2 steps.
  const int refresh_period = 4 * leg.dimension + 256;
  int until_refresh = 0;
  int line = tables.first;
  std::uint64_t position = leg.position;
  auto bits = chains.noise.words(position, scalar_block);
  int words_left = 4;

  // The slacks take each move during the next step's pass, so that a step reads them once.
  V move(0);
  const float* moved_speeds = tables.speeds;
  for (int draw = 0; draw < leg.draws; ++draw) {
    for (int step = 0; step < leg.steps; ++step, ++position, --until_refresh) {
      if (until_refresh == 0) {
        chains.refresh_slacks();
        move = V(0);
        until_refresh = refresh_period;
      }

      const float* speeds = tables.speeds + std::size_t{2} * tables.facets * line;
      V ahead(1e30F);
      V behind(-1e30F);
      INANDOUT_UNROLL
      for (int i = 0; i < tables.facets; ++i) {
        const V slack = maximum(chains.slack(i) - move * moved_speeds[2 * i], V(1e-20F));
        chains.slack(i) = slack;
        const V distance = slack * speeds[2 * i + 1];
        ahead = nearest_positive(ahead, distance);
        behind = nearest_negative(behind, distance);
      }
      if (words_left == 0) {
        bits = chains.noise.words(position, scalar_block);
        words_left = 4;
      }
      move = behind + (ahead - behind) * to_uniform(bits.word[0]);
      bits = {{bits.word[1], bits.word[2], bits.word[3], bits.word[0]}};
      --words_left;
      moved_speeds = speeds;

      if (tables.directions == nullptr) {
        chains.point(line) += move;
      } else {
        const float* direction = tables.directions + static_cast<std::size_t>(leg.dimension) * line;
        INANDOUT_UNROLL
        for (int j = 0; j < leg.dimension; ++j) chains.point(j) += move * direction[j];
      }
      line = line + 1 == tables.count ? 0 : line + 1;
    }
    chains.record(draw);
  }
}

}  // namespace inandout::INANDOUT_BACK_END
