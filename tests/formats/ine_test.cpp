#include <fmt/format.h>

#include <random>

#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

constexpr std::string_view triangle =
    "max | x1, x2 | -1 x1 [-inf, 0] | -1 x2 [-inf, 0] | 1 x1 2 x2 [-inf, 1.5]";

Polytope changed(std::string_view from, std::string_view to) {
  return read_text("a.ine", replaced(triangle_ine, from, to));
}

TEST(Ine, ReadsRowsAndNamesTheirLines) {
  const Polytope polytope = read_text("a.ine", triangle_ine);
  EXPECT_EQ(describe(polytope), triangle);
  EXPECT_EQ(polytope.constraints[2].name, "row 3 (line 7)");
}

TEST(Ine, LayoutDoesNotMatter) {
  for (const auto& [from, to] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"3 3", "***** 3"},
           {"begin\n", "BEGIN "},
           {"begin\n", "begin\n*****\n* 2 remarks\n"},
           {"3/2 -1", "+1.5\n\n\t-1."},
           {"0 1 0\n0 0 1\n", "0 1 0 0\n0 1 "},
           {"0 0 1", "0 0 1 # linearity 1 1"},
           {"triangle", "begin with a title\n*linearity 1 1\ndigits 500"},
           {"end", "end\nincidence\nVolume: 0.56"}})
    EXPECT_EQ(describe(changed(from, to)), triangle) << to;
}

TEST(Ine, OptionsWorkBeforeAndAfterTheRows) {
  EXPECT_THAT(describe(changed("begin", "linearity 2 1\n3\nbegin")),
              HasSubstr("-1 x1 [0, 0] | -1 x2 [-inf, 0] | 1 x1 2 x2 [1.5, 1.5]"));
  EXPECT_THAT(describe(changed("end", "end\nequality 1 3")), HasSubstr("[1.5, 1.5]"));
  EXPECT_THAT(describe(changed("begin", "nonnegative\nbegin")), HasSubstr("x1 [0, inf], x2 [0, inf]"));
  EXPECT_THAT(describe(changed("end", "end\nminimize\n9 1/2 -3")), HasSubstr("min | x1 *0.5, x2 *-3 |"));
}

TEST(Ine, ReadsNumbersBeyondMachineTypes) {
  for (const std::size_t digits : {25, 400, 6000}) {
    const std::string zeros(digits, '0');
    EXPECT_EQ(describe(changed("3/2", fmt::format("3{0}/2{0}", zeros))), triangle) << digits;
  }
  const Constraint row =
      changed("3/2 -1 -2", fmt::format("3{0} -1{0} -2{0}", std::string(400, '0'))).constraints[2];
  EXPECT_DOUBLE_EQ(row.upper / row.terms[0].coefficient, 3);
  EXPECT_DOUBLE_EQ(row.terms[1].coefficient / row.terms[0].coefficient, 2);
}

TEST(Ine, RandomRowsReadBackExactly) {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    return std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 200) - 100);
  };
  Polytope expected(3);
  std::string text = "begin\n50 4 real\n";
  for (int i = 0; i < 50; ++i) {
    const std::array row{draw(), draw(), draw()};
    expected.add_inequality(row, draw());
    text += fmt::format("{} {} {:.17e}\n{}\n", expected.constraints.back().upper, -row[0], -row[1], -row[2]);
  }
  EXPECT_EQ(describe(read_text("a.ine", text + "end")), describe(expected));
}

TEST(Ine, RefusesFaultsByLine) {
  expect_refusals("a.ine", triangle_ine,
                  {{"3/2", "one", "line 7: 'one' is not a number"},
                   {"3/2", "nan", "line 7: 'nan' is not"},
                   {"3/2", "1,5", "line 7: '1,5' is not"},
                   {"3/2", "--1", "line 7: '--1' is not"},
                   {"3/2", "inf", "line 7: 'inf' is infinite"},
                   {"3/2", "3/0", "line 7: '3/0' has a zero denominator"},
                   {"0 0 1", "0 1", "line 6: this row does not have the 3 numbers"},
                   {"0 1 0\n0 0 1", "0 1 0 0\n0 1", "line 5: this row does not have"},
                   {"3 3 rational\n0 1 0\n", "3 2 rational\n", "line 5: this row does not have the 2"},
                   {"3 3", "2 3", "3 rows, but 2 were declared"},
                   {"3 3", "3 1", "at least 2 columns"},
                   {"3 3", "3 2000000000", "line 4: 1999999999 variables are more than the limit"},
                   {"3 3", "99999999999999999999999 3", "constraints are more than the limit"},
                   {" rational", "", "integer, rational or real"},
                   {"end", "", "cut short"},
                   {"end", "end\nbegin", "line 9: a second 'begin'"},
                   {"end", "end\nmaximize 1 2", "the objective needs 3"},
                   {"begin", "", "no 'begin'"},
                   {"triangle", "linearity 1 4", "line 1: linearity names row 4"},
                   {"triangle", "linearity 1 1 2", "line 1: linearity lists more"},
                   {"triangle", "nonnegative corner", "line 1: the option 'nonnegative'"},
                   {"H-rep", "V-rep", "lrs body.ext body.ine"}});
}

TEST(Ine, RowsThatDifferOnlyPast53BitsAreRefused) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const std::uint64_t a = (random() >> 4) | std::uint64_t{1} << 59;
    const std::uint64_t b = (random() >> 4) | std::uint64_t{1} << 59;
    const auto slab = [&](std::uint64_t width) {
      return fmt::format("begin\n3 2 rational\n5 1\n{} -{}\n-{}/{} 1\nend\n", 3 * b + width, 3 * a, b, a);
    };
    EXPECT_THAT(refusal("a.ine", slab(1)), HasSubstr("row 2 (line 4) and row 3 (line 5) differ only past"));
    EXPECT_THAT(read_text("a.ine", slab(0)).notes, testing::ElementsAre(HasSubstr("rounded")));
    EXPECT_EQ(refusal("a.ine", slab(b)), "(accepted)");
  }
  EXPECT_THAT(refusal("a.csv", "1,<=,100000000000000001\n1,>=,1e17\n"), HasSubstr("differ only past"));
}

TEST(Latte, ReadsRowsAndOptions) {
  const std::string text = "3 3\n0 1 0\n0 0 1\n3/2 -1 -2\n";
  for (const std::string_view name : {"a.hrep", "a.hrep.latte", "no_extension"})
    EXPECT_EQ(describe(read_text(name, text)), triangle);
  EXPECT_EQ(describe(read_text("a.hrep", triangle_ine)), triangle);
  EXPECT_EQ(describe(read_text("a.hrep", "1 3\n1 -1 -1\nlinearity 1 1\nnonnegative 1 2\n")),
            "max | x1, x2 [0, inf] | 1 x1 1 x2 [1, 1]");
  expect_refusals("a.hrep", text,
                  {{"3 3", "4 3", "fewer rows than declared"},
                   {"3 3", "2 3", "line 4: expected linearity"},
                   {"-2\n", "-2\nnonnegative 1 3", "line 5: nonnegative names variable 3"}});
  EXPECT_THAT(refusal("segment", "2 2\n-1 1\n3 -1\n"), HasSubstr("name the file .csv or .hrep"));
  EXPECT_THAT(refusal("a.vrep.latte", text), HasSubstr("vertices"));
}

}  // namespace
}  // namespace inandout::test
