#include "host/formats/sbml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "host/formats/number.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

/// libSBML takes about 4 kB for each.
constexpr std::size_t max_elements = 1'000'000;

struct Markup {
  std::string_view text;
  std::string_view name;  ///< of a tag, without its prefix; empty for a comment or the like
  bool opens = false;
  bool closes = false;
};

/// The tag, comment, instruction or character data that starts with the '<' at `offset`.
Markup markup_at(const Source& source, std::size_t offset) {
  const std::string_view rest = std::string_view(source.text()).substr(offset);
  const auto through = [&](std::string_view mark, std::size_t from) {
    const std::size_t found = rest.find(mark, from);
    if (found == std::string_view::npos)
      source.fail(source.line_at(offset), "the XML is cut short, or a quote or bracket is not closed");
    return rest.substr(0, found + mark.size());
  };
  if (rest.starts_with("<!--")) return {through("-->", 4), {}};
  if (rest.starts_with("<![CDATA[")) return {through("]]>", 9), {}};
  if (rest.starts_with("<?")) return {through("?>", 2), {}};
  // Entities could pull in other files, or grow without limit.
  if (rest.starts_with("<!"))
    source.fail(source.line_at(offset), "SBML has no DOCTYPE or entity declarations; remove this one");

  std::size_t end = 1;
  while (end < rest.size() && rest[end] != '>')
    end = rest[end] == '"' || rest[end] == '\'' ? through(rest.substr(end, 1), end + 1).size() : end + 1;
  const std::string_view tag = through(">", end);
  const bool is_end_tag = tag.starts_with("</");
  std::string_view name = tag.substr(is_end_tag ? 2 : 1);
  static constexpr CharacterSet name_ends(" \t\n/>");
  name = name_ends.before_first(name);
  name.remove_prefix(name.find(':') + 1);
  return {tag, name, !is_end_tag, is_end_tag || tag.ends_with("/>")};
}

bool is_dispensable(std::string_view element) {
  return is_one_of(element, {"notes", "annotation", "math", "geneproductassociation", "listofgeneproducts",
                             "listofgroups", "listoflayouts", "listofunitdefinitions"});
}

}  // namespace

std::string essential_sbml(const Source& source) {
  const std::string_view text = source.text();
  // libSBML would otherwise add a declaration of its own, on an extra line.
  constexpr std::string_view declaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";
  std::string result(declaration);
  const auto pass_on = [&](std::string_view piece, bool keep) {
    keep ? result.append(piece) : result.append(std::ranges::count(piece, '\n'), '\n');
  };

  int depth = 0;
  int dropped_from = 0;  // the depth of the element being left out, or 0
  std::size_t reactions = 0;
  std::size_t elements = 0;
  std::size_t offset = 0;
  for (std::size_t start = 0; (start = text.find('<', offset)) != std::string_view::npos;) {
    pass_on(text.substr(offset, start - offset), dropped_from == 0);
    source.tick();
    const Markup markup = markup_at(source, start);
    if (markup.opens) {
      source.check_nesting(++depth, start);
      if (depth == 1 && markup.name != "sbml")
        source.fail(source.line_at(start),
                    "this is not SBML: the outermost element is " + shown(markup.name));
      if (dropped_from == 0 && is_dispensable(markup.name)) dropped_from = depth;
      if (dropped_from == 0 && markup.name == "submodel")
        source.fail(source.line_at(start),
                    "submodels (the comp package) are not read; flatten the model first");
      if (dropped_from == 0 && markup.name == "reaction") ++reactions;
      if (dropped_from == 0 && ++elements > max_elements)
        source.fail(fmt::format("the model has more than the limit of {} XML elements", max_elements));
    }
    // The file's own declaration names its encoding, and must come first.
    if (depth == 0 && markup.text.starts_with("<?xml version=") && result.starts_with(declaration)) {
      result.replace(0, declaration.size(), markup.text);
    } else {
      pass_on(markup.text, dropped_from == 0 && !markup.name.empty());
    }
    if (markup.closes && depth-- == dropped_from) dropped_from = 0;
    offset = start + markup.text.size();
  }
  if (offset == 0) source.fail("this is not SBML: there are no XML elements");
  if (depth != 0) source.fail(source.line_at(offset), "the XML is cut short, or its tags do not pair up");
  source.check_size(reactions, 0);
  return result;
}

std::string cobra_id(std::string_view id, std::string_view prefix) {
  std::string name;
  while (!id.empty()) {
    const std::size_t close = id.starts_with("__") ? id.find("__", 2) : std::string_view::npos;
    const std::size_t code =
        close == std::string_view::npos ? 0 : parse_count(id.substr(2, close - 2)).value_or(0);
    const bool is_character = code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    is_character ? append_utf8(name, code) : name.push_back(id[0]);
    id.remove_prefix(is_character ? close + 2 : 1);
  }
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace inandout::formats
