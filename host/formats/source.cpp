#include "host/formats/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/formats/text.hpp"
#include "inandout/error.hpp"
#include "inandout/polytope.hpp"

namespace inandout::formats {
namespace {

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    ProgressScope::poll_at(i);
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

Source::Source(std::string name, std::string bytes) : name_(std::move(name)), text_(std::move(bytes)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  if (text_.find('\0') != std::string::npos) fail("the file is binary or UTF-16; save it as UTF-8 text");
  if (trimmed(text_).empty()) fail("the file has no content");
  unify_line_ends(text_);
}

std::size_t Source::line_at(std::size_t offset) const {
  return 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
}

void Source::fail(std::string_view cause) const { fail(0, cause); }

void Source::fail(std::size_t line, std::string_view cause) const {
  if (line == 0) throw InputError(fmt::format("{}: {}", name_, cause));
  throw InputError(fmt::format("{}, line {}: {}", name_, line, cause));
}

void Source::check_size(std::size_t variables, std::size_t constraints, std::size_t line) const {
  tick();
  if (variables > max_variables)
    fail(line, fmt::format("{} variables are more than the limit of {}", variables, max_variables));
  if (constraints > max_constraints)
    fail(line, fmt::format("{} constraints are more than the limit of {}", constraints, max_constraints));
}

void Source::check_nesting(int depth, std::size_t offset) const {
  if (depth > max_nesting)
    fail(line_at(offset), fmt::format("nesting is deeper than the limit of {}", max_nesting));
}

}  // namespace inandout::formats
