#include "host/formats/readers.hpp"
#include "host/formats/sheet.hpp"

namespace inandout {

Polytope read_polytope(const std::filesystem::path& path, const ReadOptions& /*options*/) {
  return formats::read_ine(formats::Source::read(path));
}

Table read_table(const std::filesystem::path& path) {
  return formats::read_sheet(formats::Source::read(path)).table;
}

}  // namespace inandout
