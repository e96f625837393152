#include <cmath>
#include <random>
#include <utility>

#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::array insertions{"\n",  " ",   "-", "\"", ",", ";", "/0", "e999",
                                  "nan", "inf", "<", "[",  "*", "#", ":",  "99999999999999999999"};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % 12;
    const auto kind = random() % 3;
    if (kind == 0) text.erase(at, length);
    if (kind == 1) text.insert(at, insertions[random() % insertions.size()]);
    if (kind == 2) text.insert(random() % (text.size() + 1), text.substr(at, length));
  }
  return text;
}

bool is_well_formed(const Polytope& polytope) {
  bool good = !polytope.variables.empty();
  for (const Variable& variable : polytope.variables)
    good =
        good && variable.lower < infinity && variable.upper > -infinity && std::isfinite(variable.objective);
  for (const Constraint& constraint : polytope.constraints) {
    good = good && constraint.lower < infinity && constraint.upper > -infinity;
    int previous = -1;
    for (const Term& term : constraint.terms)
      good = good && std::exchange(previous, term.variable) < term.variable &&
             std::isfinite(term.coefficient) && term.coefficient != 0;
    good = good && std::cmp_less(previous, polytope.variables.size());
  }
  return good;
}

TEST(Mutation, DamagedFilesGiveAWellFormedPolytopeOrAnInputError) {
  std::mt19937 random(1);
  for (const auto& [name, original] : examples) {
    for (int trial = 0; trial < 300; ++trial) {
      const std::string text = mutated(std::string(original), random);
      try {
        EXPECT_TRUE(is_well_formed(read_text(name, text))) << text;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr(std::string(name))) << text;
      }
    }
  }
}

}  // namespace
}  // namespace inandout::test
