#pragma once

#include <string_view>

namespace inandout::prepare {

/// Throws `InputError` if `work` needs more bytes than this process can still get.
void require_memory(double bytes, std::string_view work);

/// The same for the dense matrices of a body.
void require_memory_for_rounding(int dimension, int rows, int variables);

}  // namespace inandout::prepare
