#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kernels/launch.hpp"

namespace inandout {

struct Problem;

/// One walk's kernel with its tables, on one device.
class Walker {
 public:
  virtual ~Walker() = default;
  /// Runs the launch, whose pointers are the device's. On a GPU it need only be started.
  virtual void run(const Launch& launch) = 0;
};

/// A convex body known by membership alone, in the coordinates z of a frame. Only the trial walks serve it.
class Oracle {
 public:
  virtual ~Oracle() = default;
  /// Sets `inside` for each point, on the host.
  virtual void contains(std::span<const float> points, std::span<std::uint8_t> inside) const = 0;
  virtual bool runs_on_gpu() const = 0;
  /// For the CPU, or for the current GPU.
  virtual std::unique_ptr<Walker> make_walker(const Problem& problem, bool on_gpu) const = 0;
};

}  // namespace inandout
