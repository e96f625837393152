// What the CPU needs to ask a membership function about the points of a frame.
#pragma once

#include <span>
#include <vector>

#include "kernels/cpu/double_kernels.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/tables.hpp"

namespace inandout::cpu {

/// `parallel_for`, or a plain loop on the calling thread.
inline void for_each_task(std::size_t count, bool concurrent, const std::function<void(std::size_t)>& task) {
  if (concurrent) return parallel_for(count, task);
  for (std::size_t index = 0; index < count; ++index) task(index);
}

/// x = shift + basis z, for many points at once.
class PointMap {
 public:
  PointMap(std::span<const double> shift, std::span<const double> basis)
      : width_(static_cast<int>(shift.size())),
        depth_(static_cast<int>(basis.size() / shift.size())),
        shift_(padded<double>(shift, round_up(width_, double_lanes))),
        panels_(to_panels<double>(basis, depth_, double_lanes)) {}

  std::vector<double> operator()(std::span<const double> points) const {
    const std::size_t count = points.size() / depth_;
    std::vector<double> mapped(count * width_);
    double_kernels().map(points.data(), static_cast<int>(count), depth_, panels_.data(), shift_.data(),
                         width_, mapped.data());
    return mapped;
  }

 private:
  int width_;
  int depth_;
  AlignedVector<double> shift_, panels_;
};

}  // namespace inandout::cpu
