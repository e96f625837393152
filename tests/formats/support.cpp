#include "tests/formats/support.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace inandout::test {

namespace fs = std::filesystem;

Folder::Folder() {
  std::string pattern = (fs::temp_directory_path() / "inandout-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

fs::path Folder::write_gzipped(std::string_view name, std::string_view bytes) const {
  gzFile file = gzopen((path_ / name).c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return path_ / name;
}

std::string Folder::read(std::string_view name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::ptrdiff_t Folder::file_count() const { return std::distance(fs::directory_iterator(path_), {}); }

std::string describe(const Polytope& polytope) {
  const auto range = [](double lower, double upper) {
    return fmt::format(" [{}, {}]", lower + 0.0, upper + 0.0);
  };
  std::string text = polytope.maximise ? "max |" : "min |";
  for (const Variable& variable : polytope.variables) {
    text += (&variable == polytope.variables.data() ? " " : ", ") + variable.name;
    if (variable.lower != -infinity || variable.upper != infinity)
      text += range(variable.lower, variable.upper);
    if (variable.objective != 0) text += fmt::format(" *{}", variable.objective);
  }
  for (const Constraint& constraint : polytope.constraints) {
    text += " |";
    for (const Term& term : constraint.terms)
      text += fmt::format(" {} {}", term.coefficient, polytope.variables.at(term.variable).name);
    text += range(constraint.lower, constraint.upper);
  }
  return text;
}

Polytope read_text(std::string_view name, std::string_view text, const ReadOptions& options) {
  return read_polytope(Folder().write(name, text), options);
}

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

std::string refusal(std::string_view name, std::string_view text) {
  return refusal([&] { read_text(name, text); });
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  EXPECT_THAT(std::string(text), HasSubstr(std::string(from)));
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size())
    result.replace(at, from.size(), to);
  return result;
}

void expect_refusals(std::string_view name, std::string_view text, std::initializer_list<Fault> faults) {
  for (const Fault& fault : faults)
    EXPECT_THAT(refusal(name, replaced(text, fault.from, fault.to)),
                testing::AllOf(HasSubstr(std::string(name)), HasSubstr(std::string(fault.message))))
        << "with " << fault.to << " for " << fault.from;
}

}  // namespace inandout::test
