#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/formats/source.hpp"

namespace inandout::formats {

/// One row of a delimited file, without its trailing empty cells.
struct Record {
  std::vector<std::string> cells;
  std::size_t line = 0;
  bool is_comment = false;  ///< the line began with '#', which is left out of the cells
  bool is_indented = false;
  bool quotes_first_only = false;  ///< as R marks a row's label
};

/// Splits a file into cells at tabs, semicolons, bars, commas or blanks: the first of these that its last
/// row holds. Quoted cells follow RFC 4180.
class Records {
 public:
  explicit Records(const Source& source);

  /// Moves to the next record that is not empty, and says whether there was one.
  bool next(Record& record);

  /// The next record that is no comment, without moving.
  std::optional<Record> peek_row() const;

  bool splits_at_blanks() const { return separator_ == ' '; }

 private:
  void split_line(Record& record);
  std::string take_quoted();
  std::string_view take_plain();
  void skip_padding();

  const Source& source_;
  std::string_view rest_;
  char separator_;
  std::size_t line_ = 1;
};

}  // namespace inandout::formats
