// What a membership oracle is asked about.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

/// Marks a function that may run on a GPU too.
#ifdef __CUDACC__
#define INANDOUT_HOST_DEVICE __host__ __device__
#else
#define INANDOUT_HOST_DEVICE
#endif

namespace inandout {

/// A view of one point, on the CPU or a GPU. On a GPU its coordinates are not next to each other.
class Point {
 public:
  constexpr Point(const double* data, int size, int stride = 1) : data_(data), size_(size), stride_(stride) {}

  constexpr int size() const { return size_; }
  constexpr double operator[](int j) const { return data_[j * stride_]; }
  constexpr Point first(int count) const { return {data_, count, stride_}; }

 private:
  const double* data_;
  int size_;
  int stride_;
};

/// Sets `inside` to 1 or 0 for each point. The points are stored one after another.
using BatchMembership = std::function<void(std::span<const double> points, std::span<std::uint8_t> inside)>;

/// Sets `values` to a function's value at each point.
using BatchPotential = std::function<void(std::span<const double> points, std::span<double> values)>;

}  // namespace inandout
