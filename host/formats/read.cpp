#include <fmt/format.h>

#include <optional>

#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/sheet.hpp"
#include "host/formats/text.hpp"
#include "host/formats/unpack.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using formats::is_one_of;

enum class Format { ine, latte, csv, sbml, cobra_json, mps, lp };

std::string extension_of(const std::filesystem::path& path) {
  // LattE's files are often named as in cube.vrep.latte.
  const std::filesystem::path inner = path.stem().extension();
  return (is_one_of(inner.string(), {".vrep"}) ? inner : path.extension()).string();
}

/// How to convert a kind of file that users have but that cannot be read; empty for any other.
std::string_view conversion_advice(std::string_view extension) {
  if (is_one_of(extension, {".ext", ".vrep", ".poi", ".off", ".ply", ".obj"}))
    return formats::vertex_list_advice;
  if (is_one_of(extension, {".xlsx", ".xls", ".ods"})) return "workbooks are not read; save the sheet as CSV";
  if (is_one_of(extension, {".npy"}))
    return "a lone NumPy array is not read; save it with `np.savetxt('file.csv', array, delimiter=',')`, or "
           "a body with `np.savez('body.npz', A=A, b=b)`";
  if (is_one_of(extension, {".yml", ".yaml"}))
    return "YAML models are not read; convert with cobrapy, "
           "`cobra.io.write_sbml_model(cobra.io.load_yaml_model('model.yml'), 'model.xml')`";
  if (is_one_of(extension, {".tar", ".tgz", ".7z", ".rar", ".zst"}))
    return "only gzip, bzip2, xz and zip are unpacked; unpack it first";
  return {};
}

void refuse_other_formats(const std::filesystem::path& name, const std::filesystem::path& path) {
  if (const std::string_view advice = conversion_advice(extension_of(name)); !advice.empty())
    throw InputError(fmt::format("{}: {}", path.string(), advice));
}

std::vector<formats::File> open_files(const std::filesystem::path& path) {
  refuse_other_formats(path, path);
  return formats::read_unpacked(path, formats::at_most(formats::max_unpacked_bytes, path));
}

formats::Source text_of(formats::File& file, const std::filesystem::path& path) {
  refuse_other_formats(file.name, path);
  return {path.string(), std::move(file.bytes)};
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

/// Whether the first line holds two counts, m and n, and the next has n words, as in LattE's files.
bool starts_with_size(const formats::Source& source) {
  std::string_view text = formats::trimmed(source.text());
  std::string_view line = formats::take_line(text);
  const auto rows = formats::parse_count(formats::take_word(line));
  const auto columns = formats::parse_count(formats::trimmed(line));
  if (!rows || !columns) return false;
  text = formats::trimmed(text);
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  std::size_t words = 0;
  for (line = formats::take_line(text); !formats::take_word(line).empty(); ++words) source.tick();
  if (words == 2 && columns == 2 && rows == lines && lines > 1)
    source.fail("the first line may be a row, or the size of a LattE matrix; name the file .csv or .hrep");
  return words > 2 && words == columns;
}

/// For pipes and names such as body.txt. Every format but CSV has a mark that it cannot do without.
Format format_by_content(const formats::Source& source, bool named_latte) {
  std::string_view text = formats::trimmed(source.text());
  if (text.starts_with('<')) return Format::sbml;
  if (text.starts_with('{')) return Format::cobra_json;
  for (; !text.empty(); source.tick()) {
    const std::string_view line = formats::trimmed(formats::take_line(text));
    if (is_one_of(formats::first_word(line), {"begin", "h-representation", "v-representation"}))
      return Format::ine;
    if (is_one_of(line, {"columns"})) return Format::mps;
    if (is_one_of(line, {"end"})) return Format::lp;
  }
  return named_latte || starts_with_size(source) ? Format::latte : Format::csv;
}

Polytope read_text(const formats::Source& source, std::string_view extension, const ReadOptions& options) {
  // cdd's files are called .hrep too.
  const bool named_latte = is_one_of(extension, {".hrep", ".latte"});
  const std::optional<Format> named = format_by_extension(extension);
  switch (named ? *named : format_by_content(source, named_latte)) {
    case Format::ine:
      return formats::read_ine(source);
    case Format::latte: {
      Polytope polytope = formats::read_latte(source);
      if (!named_latte)
        polytope.notes.emplace_back("the file is read in LattE's format: a row b, c means b + c.x >= 0");
      return polytope;
    }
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

}  // namespace

Polytope read_polytope(const std::filesystem::path& path, const ReadOptions& options) {
  const Progress progress(options.control);
  const ProgressScope stage(progress, "reading");
  std::vector<formats::File> files = open_files(path);
  if (formats::is_npz(files)) return formats::read_npz(files, formats::Source(path.string()));
  formats::File file = formats::only_file(std::move(files), path);
  if (formats::is_mat(file.bytes)) return formats::read_mat(file.bytes, path);
  if (is_one_of(extension_of(file.name), {".mat"}))
    throw InputError(
        fmt::format("{}: this is not a MATLAB file of version 5 or later; save it with -v7", path.string()));
  return read_text(text_of(file, path), extension_of(file.name), options);
}

Table read_table(const std::filesystem::path& path, const Control& control) {
  const Progress progress(control);
  const ProgressScope stage(progress, "reading");
  if (is_one_of(extension_of(path), {".mat", ".npz"}))
    throw InputError(fmt::format(
        "{}: a vector or matrix must be text; save it with writematrix or np.savetxt", path.string()));
  formats::File file = formats::only_file(open_files(path), path);
  return formats::read_labelled_table(text_of(file, path));
}

}  // namespace inandout
