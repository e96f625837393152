#pragma once

#include <string_view>

namespace inandout::prepare {

/// Throws `InputError` if `work` needs more bytes than this process can still get.
void require_memory(double bytes, std::string_view work);

/// With its lists of columns, and what a hull keeps of each quantity.
double bytes_for_tableau(std::size_t quantities, std::size_t entries);
/// The dense matrices of a body.
double bytes_for_rounding(int dimension, int rows, int variables);

}  // namespace inandout::prepare
