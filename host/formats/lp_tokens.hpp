#pragma once

#include <cstddef>
#include <string_view>

#include "host/formats/linear_program.hpp"
#include "host/formats/source.hpp"

namespace inandout::formats {

struct LpToken {
  enum class Kind { end_of_file, section, label, name, number, sign, relation };

  Kind kind = Kind::end_of_file;
  /// As written; but a section or relation is in one standard spelling, and a label lacks its colon.
  std::string_view text;
  std::size_t line = 0;
};

/// Splits the CPLEX LP format into tokens.
class LpTokens {
 public:
  /// The program tells which words are variables by now, whatever keyword they resemble.
  LpTokens(const Source& source, const LinearProgram& program);

  const LpToken& peek() const { return ahead_; }
  LpToken take();

 private:
  LpToken scan();
  void skip_blanks_and_comments();
  std::string_view take_section();
  std::string_view take_text(std::size_t length);

  const Source& source_;
  const LinearProgram& program_;
  std::string_view rest_;
  std::size_t line_ = 1;
  LpToken ahead_;
};

}  // namespace inandout::formats
