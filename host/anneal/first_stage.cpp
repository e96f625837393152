#include "host/anneal/first_stage.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "host/plan/planner.hpp"
#include "host/prepare/sparse_region.hpp"
#include "inandout/error.hpp"
#include "kernels/parallel.hpp"
#include "kernels/primitives.hpp"

namespace inandout {
namespace {

constexpr int lanes = cpu::group_size;

/// The generator's output for one position: `lanes` values for each index.
struct Randoms {
  std::vector<float> normals;
  std::vector<std::uint32_t> words;

  Randoms(const Stream& stream, std::uint64_t position, int blocks)
      : normals(blocks * normals_per_block * lanes), words(blocks * 4 * lanes) {
    const auto random_block = cpu::primitives().random_block;
    for (int block = 0; block < blocks; ++block)
      random_block(stream, position, block, &words[block * 4 * lanes],
                   &normals[block * normals_per_block * lanes]);
  }

  double chi_squared(int lane, int first, int count) const {
    double sum = 0;
    for (int i = first; i < first + count; ++i) sum += normals[i * lanes + lane] * normals[i * lanes + lane];
    return sum;
  }
};

}  // namespace

FirstStage::FirstStage(const LawFamily& family, std::uint64_t seed, const Progress& progress)
    : family_(family),
      progress_(progress),
      dimension_(family.target().frame.dimension),
      gauges_(facets_of(family.target().frame)),
      stream_{seed, 0, Purpose::pilot, 1} {
  double low = -8;
  double high = 2;
  for (int halving = 0; halving < 11; ++halving) {
    parameter_ = family.parameter_for(std::exp((low + high) / 2));
    draw(halving < 6 ? 32 : 96);
    (hits_ > wanted_share * draws_ ? low : high) = (low + high) / 2;
    draws_ = hits_ = 0;
  }
  parameter_ = family.parameter_for(std::exp(low));
}

void FirstStage::propose(std::uint64_t position, float* points, float* lifts) const {
  const int d = dimension_;
  const auto blocks_for = [](int normals) { return (normals + normals_per_block - 1) / normals_per_block; };
  if (family_.schedule() == Schedule::exponential) {
    // The height is Gamma(d + 1), and z is uniform in the cube of that half-width.
    const int cube_blocks = blocks_for(2 * d);
    const Randoms randoms(stream_, position, cube_blocks + blocks_for(2 * d + 2));
    for (int lane = 0; lane < lanes; ++lane) {
      const double height =
          randoms.chi_squared(lane, cube_blocks * normals_per_block, 2 * d + 2) / (2 * parameter_);
      for (int j = 0; j < d; ++j)
        points[lane * d + j] = static_cast<float>(height * (randoms.words[j * lanes + lane] * 0x1p-31 - 1));
      lifts[lane] = static_cast<float>((height - 1) / lift_scale(d));
    }
  } else if (family_.schedule() == Schedule::balls) {
    const Randoms randoms(stream_, position, blocks_for(d + 2));
    for (int lane = 0; lane < lanes; ++lane) {
      const auto scale = static_cast<float>(parameter_ / std::sqrt(randoms.chi_squared(lane, 0, d + 2)));
      for (int j = 0; j < d; ++j) points[lane * d + j] = scale * randoms.normals[j * lanes + lane];
    }
  } else {
    const Randoms randoms(stream_, position, blocks_for(d));
    for (int j = 0; j < d; ++j) {
      const double precision = parameter_ + family_.target().precision[j];
      const auto centre = static_cast<float>(-family_.target().slope[j] / precision);
      const auto spread = static_cast<float>(1 / std::sqrt(precision));
      for (int lane = 0; lane < lanes; ++lane)
        points[lane * d + j] = centre + spread * randoms.normals[j * lanes + lane];
    }
  }
}

std::vector<float> FirstStage::draw(double count) {
  progress_.poll("measuring the first stage");
  if (draws_ > 1e5 && hits_ < 1e-3 * draws_)
    throw NotConverged("almost none of the schedule's first law lies in the body");
  const std::size_t d = dimension_;
  const auto blocks =
      static_cast<std::size_t>(std::ceil(std::min(count, std::max(256.0, 0x1p18 / dimension_)) / lanes));
  std::vector<float> candidates(blocks * lanes * d);
  std::vector<float> lifts(blocks * lanes);
  parallel_for(blocks, [&](std::size_t block) {
    propose(position_ + block, &candidates[block * lanes * d], &lifts[block * lanes]);
  });
  position_ += blocks;

  std::vector<std::uint8_t> inside(lifts.size());
  if (const auto& oracle = family_.target().frame.oracle) {
    oracle->contains(std::vector<double>(candidates.begin(), candidates.end()), inside);
  } else {
    std::ranges::transform(gauges_.of(candidates), inside.begin(), [](float gauge) { return gauge <= 1; });
  }
  if (!family_.target().coupling.values.empty()) reject_by_coupling(candidates, inside);
  std::vector<float> kept;
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] == 0) continue;
    kept.insert(kept.end(), &candidates[i * d], &candidates[i * d] + d);
    if (family_.schedule() == Schedule::exponential) kept.push_back(lifts[i]);
    ++hits_;
  }
  draws_ += static_cast<double>(inside.size());
  return kept;
}

void FirstStage::reject_by_coupling(std::span<const float> candidates, std::span<std::uint8_t> inside) const {
  const prepare::SparseMatrix coupling = prepare::sparse_matrix_of(family_.target().coupling.view());
  std::mt19937_64 random(stream_.seed ^ position_ * 0x9e3779b97f4a7c15);
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] == 0) continue;
    const prepare::Vector point =
        Eigen::VectorXf::Map(&candidates[i * dimension_], dimension_).cast<double>();
    inside[i] = (coupling * point).squaredNorm() / 2 < std::exponential_distribution()(random) ? 1 : 0;
  }
}

std::vector<float> FirstStage::points(int count) {
  const std::size_t width = family_.problem().dimension;
  std::vector<float> points;
  while (points.size() < count * width)
    std::ranges::copy(
        draw((count - static_cast<double>(points.size()) / static_cast<double>(width)) / wanted_share),
        std::back_inserter(points));
  points.resize(count * width);
  return points;
}

void FirstStage::refine(double wanted_variance) {
  draw(std::max(draws_ * (variance() / wanted_variance - 1), 64.0));
}

double FirstStage::log_integral() const {
  return family_.log_free_integral(parameter_) + std::log(hits_ / draws_);
}

// One more miss is assumed, so that a run without any still owns up to an error.
double FirstStage::variance() const { return (draws_ - hits_ + 1) / ((draws_ + 1) * std::max(hits_, 1.0)); }

}  // namespace inandout
