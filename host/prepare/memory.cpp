#include "host/prepare/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout::prepare {
namespace {

/// The number after `key` in a file of the kernel's, or its first word if there is no key.
double read_number(const char* path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) continue;
  double number = 0;
  return file >> number ? number : otherwise;
}

/// OpenBLAS maps this on its first large product, though it touches little of it.
constexpr double blas_buffer = 1.4e8;

/// The least of what the machine, the container and the limit on address space leave.
double available_memory() {
  double bytes = 1024 * read_number("/proc/meminfo", "MemAvailable:", infinity);
  const double container = std::min(read_number("/sys/fs/cgroup/memory.max", "", infinity),
                                    read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", infinity));
  bytes = std::min(bytes, container - 1024 * read_number("/proc/self/status", "VmRSS:", 0));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - blas_buffer -
                                1024 * read_number("/proc/self/status", "VmSize:", 0));
  return std::max(bytes, 0.0);
}

}  // namespace

void require_memory(double bytes, std::string_view work) {
  constexpr double not_worth_asking = 3e7;
  if (bytes < not_worth_asking) return;
  const double available = available_memory();
  if (bytes > available)
    throw InputError(fmt::format("{} needs about {:.2f} GB of memory, but {:.2f} GB is available", work,
                                 bytes / 1e9, available / 1e9));
}

double bytes_for_tableau(std::size_t quantities, std::size_t entries) {
  return 150.0 * static_cast<double>(quantities) + 48.0 * static_cast<double>(entries);
}

double bytes_for_rounding(int dimension, int rows, int variables) {
  return sizeof(double) * 3.0 * dimension * (rows + variables + dimension);
}

}  // namespace inandout::prepare
