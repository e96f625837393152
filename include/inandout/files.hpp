#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "inandout/control.hpp"
#include "inandout/polytope.hpp"
#include "inandout/sink.hpp"

namespace inandout {

struct ReadOptions {
  bool relax_integers = false;  ///< treat integer variables as continuous instead of refusing them
  Control control = {};         ///< polled in the stage "reading"
};

/// Reads a polytope or model in any supported format, plain or packed with gzip, bzip2, xz or zip.
Polytope read_polytope(const std::filesystem::path& path, const ReadOptions& options = {});

struct Table {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;  ///< row by row
  /// Empty where the file has none, or only counts from 0 or 1. The corner cell is in neither.
  std::vector<std::string> row_names;
  std::vector<std::string> column_names;
  /// The column names come from a comment or are R's V1, V2, ..., so they need not name anything.
  bool column_names_in_doubt = false;
};

/// Reads a vector or matrix of numbers from a CSV or plain-text file.
Table read_table(const std::filesystem::path& path, const Control& control = {});

enum class Precision { float64, float32 };

/// A sink that writes CSV or .npy, by the path's extension. It fails at once if the path cannot be written.
/// The file appears under its name on `finish`; until then, what was there is untouched.
std::unique_ptr<Sink> open_file_sink(const std::filesystem::path& path,
                                     Precision precision = Precision::float64);

/// A sink that writes CSV to standard output.
std::unique_ptr<Sink> open_stdout_sink(Precision precision = Precision::float64);

}  // namespace inandout
