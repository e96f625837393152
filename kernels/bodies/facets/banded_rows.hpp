#pragma once

#include <vector>

#include "kernels/bodies/body.hpp"

namespace inandout::cpu {

/// The facets as rows . z <= 1, in bands of a few rows, each cut down to the columns that it needs.
struct BandedRows {
  struct Band {
    int first_column;
    int columns;
  };

  /// The facets are reordered, and the last band is filled with zeros.
  BandedRows(const Problem& problem, int band_height);

  std::vector<Band> bands;
  std::vector<float> values;  ///< band after band, column by column
};

}  // namespace inandout::cpu
