#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace inandout {

/// Lines up the labelled entries of several arguments with a body's variables, or with a matrix's rows.
class NameMatcher {
 public:
  /// `kind` is what one name stands for, as in "variable".
  NameMatcher(std::vector<std::string> names, std::string kind);

  /// Labels that are in doubt, such as the words of a comment, count only if one of them is a name.
  std::vector<std::string> trusted(const std::vector<std::string>& labels, bool in_doubt) const;

  /// For each name, the place of its entry. Entries go by position where they have no labels, or only row
  /// numbers. Names that are only the defaults, x1, x2, ..., give way to the first labels that share none of
  /// them. Throws `InputError`, which starts with `argument`, where a label is unknown or repeated or a name
  /// has no entry.
  std::vector<std::size_t> places(std::string_view argument, const std::vector<std::string>& labels,
                                  std::size_t entries);

  /// The same for the rows and the columns of a symmetric matrix. Where only one side has labels, they hold
  /// for both.
  std::pair<std::vector<std::size_t>, std::vector<std::size_t>> places_in_square(
      std::string_view argument, const std::vector<std::string>& rows,
      const std::vector<std::string>& columns, std::size_t size);

 private:
  std::vector<std::string> names_;
  std::string kind_;
};

}  // namespace inandout
