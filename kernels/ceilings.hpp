#pragma once

namespace inandout {

/// What a device sustains on loops that do nothing else.
struct Ceilings {
  double arithmetic = 0;  ///< single-precision operations a second
  double tensor = 0;      ///< half-precision operations a second through mma.sync; 0 on a CPU
  double memory = 0;      ///< bytes read and written a second, in a copy too large for any cache
};

/// On all the threads of the current loop.
Ceilings measure_cpu_ceilings();
Ceilings measure_cuda_ceilings(int device);

}  // namespace inandout
