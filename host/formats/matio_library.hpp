#pragma once

#include <matio.h>

namespace inandout::formats {

/// The functions of libmatio. It brings in HDF5, curl and Kerberos, which would take half as long to load as
/// a small job takes in all, so it is loaded on first use.
struct Matio {
  /// Throws `Error` if the library is missing.
  Matio();

  decltype(&Mat_LogInitFunc) set_log{};
  decltype(&Mat_Open) open{};
  decltype(&Mat_VarReadNextInfo) next_variable{};
  decltype(&Mat_VarReadDataAll) read_data{};
  decltype(&Mat_VarGetNumberOfFields) field_count{};
  decltype(&Mat_VarGetStructFieldnames) field_names{};
  decltype(&Mat_VarGetStructFieldByIndex) field{};
};

}  // namespace inandout::formats
