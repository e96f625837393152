#include <fmt/format.h>

#include <optional>

#include "host/formats/readers.hpp"
#include "host/formats/sheet.hpp"
#include "host/formats/text.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using formats::is_one_of;

enum class Format { ine, csv, sbml, cobra_json, mps, lp };

std::string extension_of(const std::filesystem::path& path) {
  return (is_one_of(path.extension().string(), {".gz"}) ? path.stem() : path).extension().string();
}

/// How to convert a kind of file that users have but that cannot be read; empty for any other.
std::string_view conversion_advice(std::string_view extension) {
  if (is_one_of(extension, {".mat"}))
    return "MATLAB files are not read; convert a model with cobrapy, "
           "`cobra.io.write_sbml_model(cobra.io.load_matlab_model('model.mat'), 'model.xml')`, "
           "or save inequalities with `writematrix([A b], 'body.csv')`";
  if (is_one_of(extension, {".ext", ".poi", ".off", ".ply", ".obj"})) return formats::vertex_list_advice;
  if (is_one_of(extension, {".xlsx", ".xls", ".ods"})) return "workbooks are not read; save the sheet as CSV";
  if (is_one_of(extension, {".npy", ".npz"}))
    return "NumPy files are not read; save the array with `np.savetxt('file.csv', array, delimiter=',')`";
  if (is_one_of(extension, {".yml", ".yaml"}))
    return "YAML models are not read; convert with cobrapy, "
           "`cobra.io.write_sbml_model(cobra.io.load_yaml_model('model.yml'), 'model.xml')`";
  if (is_one_of(extension, {".zip", ".bz2", ".xz", ".zst"})) return "only gzip is unpacked; unpack it first";
  return {};
}

formats::Source open_source(const std::filesystem::path& path) {
  if (const std::string_view advice = conversion_advice(extension_of(path)); !advice.empty())
    throw InputError(fmt::format("{}: {}", path.string(), advice));
  return formats::Source::read(path);
}

std::optional<Format> format_by_extension(std::string_view extension) {
  if (is_one_of(extension, {".ine"})) return Format::ine;
  if (is_one_of(extension, {".csv", ".tsv"})) return Format::csv;
  if (is_one_of(extension, {".xml", ".sbml"})) return Format::sbml;
  if (is_one_of(extension, {".json"})) return Format::cobra_json;
  if (is_one_of(extension, {".mps"})) return Format::mps;
  if (is_one_of(extension, {".lp"})) return Format::lp;
  return std::nullopt;
}

/// For pipes and names such as body.txt. Every format but CSV has a mark that it cannot do without.
Format format_by_content(std::string_view text) {
  text = formats::trimmed(text);
  if (text.starts_with('<')) return Format::sbml;
  if (text.starts_with('{')) return Format::cobra_json;
  while (!text.empty()) {
    const std::string_view line = formats::trimmed(formats::take_line(text));
    if (is_one_of(formats::first_word(line), {"begin", "h-representation", "v-representation"}))
      return Format::ine;
    if (is_one_of(line, {"columns"})) return Format::mps;
    if (is_one_of(line, {"end"})) return Format::lp;
  }
  return Format::csv;
}

}  // namespace

Polytope read_polytope(const std::filesystem::path& path, const ReadOptions& options) {
  const formats::Source source = open_source(path);
  const std::optional<Format> named = format_by_extension(extension_of(path));
  switch (named ? *named : format_by_content(source.text())) {
    case Format::ine:
      return formats::read_ine(source);
    case Format::sbml:
      return formats::read_sbml(source);
    case Format::cobra_json:
      return formats::read_cobra_json(source);
    case Format::mps:
      return formats::read_mps(source, options);
    case Format::lp:
      return formats::read_lp(source, options);
    case Format::csv:
      break;
  }
  return formats::read_csv(source);
}

Table read_table(const std::filesystem::path& path) { return formats::read_sheet(open_source(path)).table; }

}  // namespace inandout
