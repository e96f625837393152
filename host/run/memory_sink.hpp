#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>
#include <vector>

#include "inandout/sink.hpp"

namespace inandout {

/// Appends to a vector, which first gets room for this many rows.
template <class Real, class Allocator = std::allocator<Real>>
class MemorySink final : public Sink {
 public:
  MemorySink(std::vector<Real, Allocator>& values, std::size_t rows) : values_(values), rows_(rows) {}

  void start(std::span<const std::string> names) override {
    if (!names.empty() && rows_ > values_.max_size() / names.size()) throw std::bad_alloc();
    values_.reserve(rows_ * names.size());
    // Faulting small pages in would take longer than the fastest walks take to fill them.
    constexpr std::size_t huge_page = 2 << 20;
    void* first = values_.data();
    std::size_t bytes = values_.capacity() * sizeof(Real);
    if (std::align(huge_page, huge_page, first, bytes) != nullptr)
      madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
  void write(std::span<const double> rows) override {
    values_.insert(values_.end(), rows.begin(), rows.end());
  }
  void finish() override {}

 private:
  std::vector<Real, Allocator>& values_;
  std::size_t rows_;
};

}  // namespace inandout
