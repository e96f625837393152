#include "kernels/card.hpp"

#include <algorithm>

namespace inandout {
namespace {

/// Of a card's peak in double precision.
constexpr double sustained_share = 0.3;

// Where an attribute is missing, these err on the slow side.

int multiprocessors_of(const Card& card) { return std::max(card.multiprocessors, 1); }

double cycles_per_second(const Card& card) {
  return multiprocessors_of(card) * (card.clock > 0 ? card.clock : 1e9);
}

double single_to_double_of(const Card& card) {
  if (card.single_to_double > 0) return card.single_to_double;
  return card.capability == 80 || card.capability == 90 || card.capability == 100 ? 2 : 64;
}

}  // namespace

double Card::walk_speed() const {
  const double speed = cycles_per_second(*this) / cycles_per_second(h100);
  // Large bodies keep their chains in main memory.
  return bandwidth > 0 ? std::min(speed, bandwidth / h100.bandwidth) : speed;
}

double Card::double_units() const { return (capability <= 80 ? 64 : 128) / single_to_double_of(*this); }

double Card::double_rate() const { return sustained_share * 2 * double_units() * cycles_per_second(*this); }

int Card::double_lanes() const {
  return std::max(least_threads(), static_cast<int>(8 * double_units()) * multiprocessors_of(*this));
}

// A multiprocessor runs four warps side by side.
int Card::least_threads() const { return 128 * multiprocessors_of(*this); }

// Their registers leave room for at most 32 warps on a multiprocessor.
int Card::filling_threads() const { return 1024 * multiprocessors_of(*this); }

}  // namespace inandout
