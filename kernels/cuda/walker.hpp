#pragma once

#include <memory>

#include "kernels/batch.hpp"
#include "kernels/map_tables.hpp"

namespace inandout::cuda {

/// One kernel with its tables on the current device.
class Walker {
 public:
  virtual ~Walker() = default;
  /// Starts the leg, whose pointers are the device's.
  virtual void launch(const Leg& leg) = 0;
};

/// Whether a chain fits in a thread's registers and the facets in shared memory.
bool fits_in_registers(const Problem& problem);

std::unique_ptr<Walker> make_register_walker(const Problem& problem);
std::unique_ptr<Walker> make_tile_walker(const Problem& problem);
std::unique_ptr<Walker> make_flight_walker(const Problem& problem);
std::unique_ptr<Walker> make_chord_walker(const Problem& problem);

void launch_map_back(const MapTables& map, const float* points, std::size_t count, double* rows);

}  // namespace inandout::cuda
