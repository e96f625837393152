#pragma once

#include <cstdint>
#include <vector>

#include "host/anneal/family.hpp"
#include "kernels/tables.hpp"

namespace inandout {

/// The first law of a schedule, which is narrow enough to be sampled exactly by rejection. The share of
/// draws that fall in the body gives its integral.
class FirstStage {
 public:
  /// Chooses the law of which about `wanted_share` lies in the body.
  FirstStage(const LawFamily& family, std::uint64_t seed, const Progress& progress);

  static constexpr double wanted_share = 0.25;

  double parameter() const { return parameter_; }
  /// Exact, independent points of the law, in the coordinates that the chains walk in.
  std::vector<float> points(int count);
  /// Draws a bounded number more, toward this `variance`.
  void refine(double wanted_variance);

  double log_integral() const;
  /// Of `log_integral`.
  double variance() const;

  void transfer(Archive& archive) { archive(position_, draws_, hits_); }

 private:
  /// Draws about `count` candidates, counts them, and returns those in the body.
  std::vector<float> draw(double count);
  /// Fills a block of candidates and, for the exponential schedule, their lifted coordinates.
  void propose(std::uint64_t position, float* points, float* lifts) const;
  /// The candidates are drawn without that factor of the density, which is at most 1.
  void reject_by_coupling(std::span<const float> candidates, std::span<std::uint8_t> inside) const;

  const LawFamily& family_;
  const Progress& progress_;
  int dimension_;
  Gauges gauges_;
  Stream stream_;
  std::uint64_t position_ = 0;
  double parameter_ = 0;
  double draws_ = 0;
  double hits_ = 0;
};

}  // namespace inandout
