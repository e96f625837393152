#pragma once

#include <string_view>

namespace inandout::prepare {

/// Throws `InputError` if `work` needs more bytes than this process can still get.
void require_memory(double bytes, std::string_view work);

}  // namespace inandout::prepare
