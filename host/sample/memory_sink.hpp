#pragma once

#include <vector>

#include "inandout/sink.hpp"

namespace inandout {

class MemorySink final : public Sink {
 public:
  MemorySink(std::vector<double>& values, std::size_t rows) : values_(values), rows_(rows) {}
  void start(std::span<const std::string> names) override { values_.reserve(rows_ * names.size()); }
  void write(std::span<const double> rows) override {
    values_.insert(values_.end(), rows.begin(), rows.end());
  }
  void finish() override {}

 private:
  std::vector<double>& values_;
  std::size_t rows_;
};

}  // namespace inandout
