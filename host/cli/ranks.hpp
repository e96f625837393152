#pragma once

#include <functional>

namespace inandout::cli {

/// Runs `program` on the first rank and returns its exit code, while any others serve it.
int run_on_ranks(const std::function<int()>& program);

}  // namespace inandout::cli
