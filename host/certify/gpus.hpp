#pragma once

#include <functional>
#include <vector>

#include "kernels/certified.hpp"

namespace inandout::certify {

using WalkerMaker = std::function<std::unique_ptr<CertifiedWalker>()>;

/// A walker that shares each round among the GPUs, with the same result as one. `make` makes a walker on the
/// current GPU.
std::unique_ptr<CertifiedWalker> make_on_gpus(const std::vector<int>& gpus, const WalkerMaker& make);

}  // namespace inandout::certify
