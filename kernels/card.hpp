// What a GPU says about itself, and the speeds that follow. Nothing is timed, so that runs repeat.
#pragma once

namespace inandout {

/// An attribute that the driver does not report is 0.
struct Card {
  int capability = 0;  ///< 86 for compute capability 8.6
  int multiprocessors = 0;
  double clock = 0;          ///< in hertz
  int single_to_double = 0;  ///< how many times faster single precision is
  double bandwidth = 0;      ///< of its memory, in bytes a second

  /// The speed of the single-precision walks, where an H100's is 1.
  double walk_speed() const;
  /// The multiply-adds in double precision that one multiprocessor starts in a cycle.
  double double_units() const;
  /// What the double-precision kernels sustain, in operations a second.
  double double_rate() const;
  /// The threads that those kernels need to reach that rate. Fewer take no less time.
  int double_lanes() const;
  /// The threads below which a smaller launch would end no sooner.
  int least_threads() const;
  /// The threads that the single-precision walks need to fill the card.
  int filling_threads() const;
};

/// The card on which the kernels' speeds were measured.
inline constexpr Card h100{90, 132, 1.98e9, 2, 3.35e12};

}  // namespace inandout
