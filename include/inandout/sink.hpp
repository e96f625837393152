#pragma once

#include <span>
#include <string>

namespace inandout {

/// Receives samples in order. Calls never overlap, but may come from different threads.
class Sink {
 public:
  virtual ~Sink() = default;
  /// Called once, before any rows.
  virtual void start(std::span<const std::string> names) = 0;
  /// Whole rows, one after another.
  virtual void write(std::span<const double> rows) = 0;
  /// Called once after the last row, and only if the run succeeded.
  virtual void finish() = 0;
};

}  // namespace inandout
