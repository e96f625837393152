#pragma once

#include <string>

#include "host/formats/arrays.hpp"
#include "host/formats/matio_library.hpp"

namespace inandout::formats {

inline constexpr const char* damaged_mat_file = "the MATLAB file is damaged or cut short";

/// The fields of the one model in a MATLAB file, or else its variables. Throws `InputError` without the
/// file's name. It is meant for a child process, and frees nothing.
Arrays load_mat_arrays(const Matio& library, const std::string& path);

}  // namespace inandout::formats
