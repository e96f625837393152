#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "host/formats/network.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"

namespace inandout::formats {
namespace {

using Json = nlohmann::json;

/// A parsed value can take 30 times the room of its text.
constexpr std::size_t max_values = 20'000'000;

/// The length of the string, bare word or single mark that `text` starts with.
std::size_t token_length(std::string_view text) {
  static constexpr CharacterSet word_ends("{}[]:,\" \t\n");
  if (!text.starts_with('"')) return std::max<std::size_t>(1, word_ends.before_first(text).size());
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

/// Python writes Infinity and NaN bare, and others write 1e999. A JSON parser refuses them all, so this
/// puts them in quotes. It checks the limits on the way.
std::string with_infinities_quoted(const Source& source) {
  const std::string_view text = source.text();
  std::string result;
  result.reserve(text.size());
  int depth = 0;
  std::size_t values = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view token = text.substr(offset, token_length(text.substr(offset)));
    if (token == "{" || token == "[") source.check_nesting(++depth, offset);
    if (token == "}" || token == "]") --depth;
    if ((token == "," || token == "{" || token == "[") && ++values > max_values)
      source.fail(fmt::format("the file has more than the limit of {} values", max_values));
    const bool may_be_number = token.size() > 2 && token[0] != '"';
    if (may_be_number && (token == "NaN" || (parse_number(token) && !parse_finite(token)))) {
      result += fmt::format("\"{}\"", token);
    } else {
      result += token;
    }
    offset += token.size();
    source.tick();
  }
  return result;
}

Json parse(const Source& source) {
  const std::string text = with_infinities_quoted(source);
  // The parser's own callback would take time that grows with the square of a list's length.
  const auto polled = std::views::transform(text, [&](char c) {
    source.tick();
    return c;
  });
  try {
    return Json::parse(polled.begin(), polled.end());
  } catch (const Json::exception& error) {
    // Skips the library's code for the error, and its echo of the input; the rest gives line and column.
    std::string_view message = error.what();
    message.remove_prefix(message.find(' ') + 1);
    source.fail(
        fmt::format("this is not valid JSON: {:.200}", message.substr(0, message.find("; last read"))));
  }
}

class JsonReader {
 public:
  explicit JsonReader(const Source& source) : source_(source), network_(source) {}

  Polytope read() && {
    const Json model = parse(source_);
    const Json& reactions = list(model, "reactions");
    const Json& metabolites = list(model, "metabolites");
    source_.check_size(reactions.size(), metabolites.size());
    for (std::size_t i = 0; i < metabolites.size(); ++i)
      network_.add_metabolite(id(metabolites[i], "metabolite", i), true);
    for (std::size_t j = 0; j < reactions.size(); ++j)
      add_reaction(reactions[j], id(reactions[j], "reaction", j));
    return std::move(network_).finish();
  }

 private:
  const Json& list(const Json& model, const char* key) const {
    const auto found = model.find(key);
    if (found == model.end() || !found->is_array())
      source_.fail(fmt::format("this is not a COBRA model: it has no list named '{}'", key));
    return *found;
  }

  std::string id(const Json& item, std::string_view kind, std::size_t index) const {
    const auto found = item.find("id");
    if (found == item.end() || !found->is_string())
      source_.fail(fmt::format("{} {} has no 'id' that is a string", kind, index + 1));
    return found->get<std::string>();
  }

  void add_reaction(const Json& reaction, const std::string& name) {
    const auto field = [&](const char* key) -> const Json& {
      if (!reaction.contains(key)) source_.fail(fmt::format("reaction {} has no '{}'", shown(name), key));
      return reaction[key];
    };
    // JavaScript and MATLAB write an infinity as null.
    const auto bound = [&](const char* key, double if_null) {
      return field(key).is_null() ? if_null : number(field(key), name, key);
    };
    constexpr const char* objective = "objective_coefficient";
    network_.add_reaction({name, bound("lower_bound", -infinity), bound("upper_bound", infinity),
                           reaction.contains(objective) ? number(reaction[objective], name, objective) : 0});

    const Json& amounts = field("metabolites");
    if (!amounts.is_object())
      source_.fail(fmt::format("in reaction {}, 'metabolites' must map ids to amounts", shown(name)));
    for (const auto& [metabolite, amount] : amounts.items())
      network_.add_product(metabolite, number(amount, name, metabolite));
  }

  double number(const Json& value, std::string_view reaction, std::string_view key) const {
    if (value.is_number()) return value.get<double>();
    if (value.is_string()) {
      const auto& text = value.get_ref<const std::string&>();
      if (text == "_Inf_" || text == "-_Inf_")
        return text[0] == '-' ? -infinity : infinity;  // JSONLab's spelling
      if (const auto parsed = parse_number(trimmed(text))) return static_cast<double>(*parsed);
    }
    source_.fail(fmt::format("in reaction {}, {} is {}, not a number", shown(reaction), shown(key),
                             shown(value.dump())));
  }

  const Source& source_;
  Network network_;
};

}  // namespace

Polytope read_cobra_json(const Source& source) { return JsonReader(source).read(); }

}  // namespace inandout::formats
