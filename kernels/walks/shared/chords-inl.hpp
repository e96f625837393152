// The steps of a walk along chords; see noise-inl.hpp for the conventions.

namespace inandout::INANDOUT_BACK_END {

/// The moves along a line that stay inside.
template <class V>
struct Chord {
  V behind;
  V ahead;

  INANDOUT_FN static Chord whole_line() { return {V(-1e30F), V(1e30F)}; }

  INANDOUT_FN void cut(const V& distance) {
    ahead = nearest_positive(ahead, distance);
    behind = nearest_negative(behind, distance);
  }

  /// Keeps the part where a centred Gaussian is above a random share of its height at `point`. A uniform
  /// move within that slice keeps the Gaussian (Neal 2003). `room` is -2 ln(share) times the variance.
  INANDOUT_FN void slice(const V& point, const V& room) {
    V reach = square_root(point * point + room);
    ahead = minimum(ahead, reach - point);
    behind = maximum(behind, V(0) - reach - point);
  }

  /// The same for any convex parabola: keeps the moves t with 2 slope t + curvature t^2 <= room. The roots
  /// are in the form that cannot cancel.
  INANDOUT_FN void slice(const V& slope, float curvature, const V& room) {
    const V sum = square_root(slope * slope + curvature * room) + absolute(slope) + 1e-30F;
    const V uphill = room * reciprocal_exact(sum);
    const V downhill = sum * (1 / curvature);
    ahead = minimum(ahead, select(slope > V(0), uphill, downhill));
    behind = maximum(behind, V(0) - select(slope > V(0), downhill, uphill));
  }
};

template <class V>
INANDOUT_FN V moved_slack(const V& slack, const V& move, float speed) {
  return maximum(slack - move * speed, V(1e-20F));
}

/// Lines that meet every facet. The slacks take each move during the next step's pass, so that a step reads
/// them once.
template <class V>
class DensePass {
 public:
  static constexpr bool has_potential = false;

  INANDOUT_FN explicit DensePass(const ChordTables& tables)
      : tables_(tables), moved_speeds_(tables.speeds), move_(0) {}

  template <class Chains>
  INANDOUT_FN void refresh(Chains& chains) {
    chains.refresh_slacks();
    move_ = V(0);
  }

  template <class Chains>
  INANDOUT_FN Chord<V> chord(Chains& chains, int line) {
    const float* speeds = tables_.speeds + std::size_t{2} * tables_.facets * line;
    auto chord = Chord<V>::whole_line();
    INANDOUT_UNROLL
    for (int i = 0; i < tables_.facets; ++i) {
      V slack = moved_slack<V>(chains.slack(i), move_, moved_speeds_[2 * i]);
      chains.slack(i) = slack;
      chord.cut(slack * speeds[2 * i + 1]);
    }
    moved_speeds_ = speeds;
    return chord;
  }

  template <class Chains>
  INANDOUT_FN void move(Chains& chains, int line, const V& move) {
    move_ = move;
    if (tables_.directions == nullptr) {
      chains.point(line) += move;
      return;
    }
    const float* direction = tables_.directions + static_cast<std::size_t>(chains.size()) * line;
    INANDOUT_UNROLL
    for (int j = 0; j < chains.size(); ++j) chains.point(j) += move * direction[j];
  }

 private:
  const ChordTables tables_;
  const float* moved_speeds_;
  V move_;
};

/// Coordinates that each meet few facets, and touch only those.
template <class V>
class SparsePass {
 public:
  static constexpr bool has_potential = false;

  INANDOUT_FN explicit SparsePass(const ChordTables& tables) : tables_(tables) {}

  template <class Chains>
  INANDOUT_FN void refresh(Chains& chains) const {
    for (int i = 0; i < tables_.facets; ++i)
      chains.slack(i) = moved_slack<V>(less_height(V(1), chains, i), V(0), 0);
  }

  template <class Chains>
  INANDOUT_FN Chord<V> chord(Chains& chains, int line) const {
    auto chord = Chord<V>::whole_line();
    for_each_crossing(line, [&](const Crossing& crossing) INANDOUT_LAMBDA {
      chord.cut(chains.slack(crossing.facet) * crossing.slowness);
    });
    return chord;
  }

  template <class Chains>
  INANDOUT_FN void move(Chains& chains, int line, const V& move) const {
    for_each_crossing(line, [&](const Crossing crossing) INANDOUT_LAMBDA {
      chains.slack(crossing.facet) = moved_slack<V>(chains.slack(crossing.facet), move, crossing.speed);
    });
    chains.point(line) += move;
  }

 protected:
  /// A slack of 1e5 terms would lose a thousandth of itself in a plain sum. So short runs of terms are summed
  /// with compensation (Kahan 1965).
  template <class Chains>
  INANDOUT_FN V less_height(V slack, Chains& chains, int row) const {
    constexpr int run = 16;
    V lost(0);
    for (int k = tables_.term_starts[row], end = tables_.term_starts[row + 1]; k < end;) {
      V part(0);
      for (const int stop = end < k + run ? end : k + run; k < stop; ++k)
        part -= chains.point(tables_.terms[k].axis) * tables_.terms[k].speed;
      part += lost;
      const V before = slack;
      slack += part;
      lost = part - (slack - before);
    }
    return slack;
  }

  template <class Use>
  INANDOUT_FN void for_each_crossing(int line, Use use) const {
    const Crossing* end = tables_.crossings + tables_.starts[line + 1];
    for (const Crossing* crossing = tables_.crossings + tables_.starts[line]; crossing != end; ++crossing)
      use(*crossing);
  }

  const ChordTables tables_;
};

/// The same under a potential. Each row of its coupling is carried as a slack with no offset and no floor.
template <class V>
class PotentialPass : public SparsePass<V> {
 public:
  static constexpr bool has_potential = true;

  INANDOUT_FN explicit PotentialPass(const ChordTables& tables) : SparsePass<V>(tables) {}

  template <class Chains>
  INANDOUT_FN void refresh(Chains& chains) const {
    SparsePass<V>::refresh(chains);
    for (int i = this->tables_.facets; i < this->tables_.facets + this->tables_.couplings; ++i)
      chains.slack(i) = this->less_height(V(0), chains, i);
  }

  template <class Chains>
  INANDOUT_FN void slice(const Launch& launch, Chains& chains, int line, const V& room,
                         Chord<V>& chord) const {
    float curvature = launch.potential.precision[line] + launch.stage.precision;
    V slope = chains.point(line) * curvature + launch.potential.slope[line];
    this->for_each_crossing(chains.size() + line, [&](const Crossing& crossing) INANDOUT_LAMBDA {
      slope -= chains.slack(crossing.facet) * crossing.speed;
      curvature += crossing.speed * crossing.speed;
    });
    chord.slice(slope, maximum(curvature, 1e-20F), room);
  }

  template <class Chains>
  INANDOUT_FN void move(Chains& chains, int line, const V& move) const {
    SparsePass<V>::move(chains, line, move);
    this->for_each_crossing(chains.size() + line, [&](const Crossing crossing) INANDOUT_LAMBDA {
      chains.slack(crossing.facet) -= move * crossing.speed;
    });
  }
};

/// Hit-and-run, for the uniform law, and coordinate hit-and-run, for any potential and a stage's Gaussian.
/// All chains share each step's direction, so the facets' speeds along it come from a table. Given the
/// directions the chains are independent and exact.
///
/// `chains` is the back end's storage: `size()`, `point(j)`, `slack(i)`, `refresh_slacks()`, `record(draw)`.
template <class V, template <class> class Pass, class Chains>
INANDOUT_FN void run_chords(const Launch& launch, const ChordTables& tables, Chains& chains) {
  // Carried slacks drift, and recomputing them costs as much as about d / 2 steps.
  const int refresh_period = 4 * launch.dimension + 256;
  const float variance = Pass<V>::has_potential       ? 1
                         : launch.stage.precision > 0 ? 1 / launch.stage.precision
                                                      : 0;
  Pass<V> pass(tables);
  int until_refresh = 0;
  int turn = tables.first;
  std::uint64_t position = launch.position;

  for (int draw = 0; draw < launch.draws; ++draw) {
    for (int left = launch.steps; left > 0; left -= 4, until_refresh -= 4) {
      if (until_refresh == 0) {
        pass.refresh(chains);
        until_refresh = refresh_period;
      }
      // Worked out ahead, as each step waits for the one before.
      auto bits = chains.noise.words(position, scalar_block);
      V rooms[4];
      INANDOUT_UNROLL
      for (int k = 0; k < 4 && variance > 0; ++k)
        rooms[k] = variance * minus_two_log(to_uniform(bits.word[k] * std::uint32_t{lattice_multiplier}));

      INANDOUT_UNROLL
      for (int k = 0; k < 4; ++k, ++position) {
        if (k == left) break;
        const int line = tables.order != nullptr ? tables.order[turn] : turn;
        Chord<V> chord = pass.chord(chains, line);
        if constexpr (Pass<V>::has_potential) {
          pass.slice(launch, chains, line, rooms[k], chord);
        } else if (variance > 0) {
          chord.slice(chains.point(line), rooms[k]);
        }
        pass.move(chains, line, chord.behind + (chord.ahead - chord.behind) * to_uniform(bits.word[k]));
        turn = turn + 1 == tables.count ? 0 : turn + 1;
      }
    }
    chains.record(draw);
  }
}

}  // namespace inandout::INANDOUT_BACK_END
