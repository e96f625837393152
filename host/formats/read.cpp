#include <fmt/format.h>

#include "host/formats/csv_table.hpp"
#include "host/formats/number.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/text.hpp"
#include "host/formats/unpack.hpp"
#include "inandout/error.hpp"

namespace inandout {
namespace {

using namespace formats;

std::string extension_of(const std::filesystem::path& path) {
  // LattE's files are often named as in cube.vrep.latte.
  const std::filesystem::path inner = path.stem().extension();
  return (is_one_of(inner.string(), {".vrep"}) ? inner : path.extension()).string();
}

/// How to convert a kind of file that users have but that cannot be read; empty for any other.
std::string_view conversion_advice(std::string_view extension) {
  if (is_one_of(extension, {".ext", ".vrep", ".poi", ".off", ".ply", ".obj"})) return vertex_list_advice;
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

std::vector<File> open_files(const std::filesystem::path& path) {
  refuse_other_formats(path, path);
  return read_unpacked(path, at_most(max_unpacked_bytes, path));
}

Source text_of(File& file, const std::filesystem::path& path) {
  refuse_other_formats(file.name, path);
  return {path.string(), std::move(file.bytes)};
}

/// Whether the first line holds two counts, m and n, and the next has n words, as in LattE's files.
bool starts_with_size(const Source& source) {
  std::string_view text = trimmed(source.text());
  std::string_view line = take_line(text);
  const auto rows = parse_count(take_word(line));
  const auto columns = parse_count(trimmed(line));
  if (!rows || !columns) return false;
  text = trimmed(text);
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  std::size_t words = 0;
  for (line = take_line(text); !take_word(line).empty(); ++words) source.tick();
  if (words == 2 && columns == 2 && rows == lines && lines > 1)
    source.fail("the first line may be a row, or the size of a LattE matrix; name the file .csv or .hrep");
  return words > 2 && words == columns;
}

/// The extension that the content calls for, for pipes and names such as body.txt. Every format but CSV and
/// LattE's has a mark that it cannot do without; for those two it is empty.
std::string_view extension_by_content(const Source& source) {
  std::string_view text = trimmed(source.text());
  if (text.starts_with('<')) return ".xml";
  if (text.starts_with('{')) return ".json";
  for (; !text.empty(); source.tick()) {
    const std::string_view line = trimmed(take_line(text));
    if (is_one_of(first_word(line), {"begin", "h-representation", "v-representation"})) return ".ine";
    if (is_one_of(line, {"columns"})) return ".mps";
    if (is_one_of(line, {"end"})) return ".lp";
  }
  return {};
}

Polytope read_text(const Source& source, std::string_view extension, const ReadOptions& options) {
  if (is_one_of(extension, {".ine"})) return read_ine(source);
  if (is_one_of(extension, {".csv", ".tsv"})) return read_csv(source);
  if (is_one_of(extension, {".xml", ".sbml"})) return read_sbml(source);
  if (is_one_of(extension, {".json"})) return read_cobra_json(source);
  if (is_one_of(extension, {".mps"})) return read_mps(source, options);
  if (is_one_of(extension, {".lp"})) return read_lp(source, options);
  // The content comes before LattE's extensions, as cdd's files are called .hrep too.
  if (const auto found = extension_by_content(source); !found.empty())
    return read_text(source, found, options);
  if (is_one_of(extension, {".hrep", ".latte"})) return read_latte(source);
  if (!starts_with_size(source)) return read_csv(source);
  Polytope polytope = read_latte(source);
  polytope.notes.emplace_back("the file is read in LattE's format: a row b, c means b + c.x >= 0");
  return polytope;
}

}  // namespace

Polytope read_polytope(const std::filesystem::path& path, const ReadOptions& options) {
  const Progress progress(options.control);
  const ProgressScope stage(progress, "reading");
  std::vector<File> files = open_files(path);
  if (is_npz(files)) return read_npz(files, Source(path.string()));
  File file = only_file(std::move(files), path);
  if (is_mat(file.bytes)) return read_mat(file.bytes, path);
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
  File file = only_file(open_files(path), path);
  return read_labelled_table(text_of(file, path));
}

}  // namespace inandout
