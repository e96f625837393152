#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

constexpr std::string_view plan =
    "max | rye [0, 4] *2, inflow | 1 rye 1.5 inflow [-inf, 10] | 1 inflow [0.5, inf] | 1 rye -1 inflow [0, "
    "0]";

std::string mps_with(std::string_view from, std::string_view to) {
  return describe(read_text("a.mps", replaced(plan_mps, from, to)));
}

std::string lp_with(std::string_view from, std::string_view to) {
  return describe(read_text("a.lp", replaced(plan_lp, from, to)));
}

TEST(LinearProgram, BothFormatsGiveTheSameSet) {
  for (const Polytope& polytope : {read_text("a.mps", plan_mps), read_text("a.lp", plan_lp)}) {
    EXPECT_EQ(describe(polytope), plan);
    EXPECT_EQ(polytope.constraints[1].name, "need");
  }
}

TEST(LinearProgram, KeepsExtremeCoefficients) {
  for (const std::string_view value : {"1e-15", "1e+17"}) {
    EXPECT_EQ(mps_with("1.5", value), replaced(plan, "1.5", value));
    EXPECT_EQ(lp_with("1.5", value), replaced(plan, "1.5", value));
  }
}

TEST(LinearProgram, RefusesIntegersByNameUnlessRelaxed) {
  const std::string marked = replaced(replaced(plan_mps, "COLUMNS\n", "COLUMNS\n m 'MARKER' 'INTORG'\n"),
                                      "    inflow    land", " m 'MARKER' 'INTEND'\n inflow land");
  const std::string general = replaced(plan_lp, "End", "Generals\n rye\nEnd");
  for (const auto& [name, text] : {Example{"a.mps", marked}, Example{"a.lp", general}}) {
    EXPECT_THAT(refusal(name, text), HasSubstr("not convex: 'rye'. "));
    EXPECT_EQ(describe(read_text(name, text, {.relax_integers = true})), plan);
  }
  EXPECT_THAT(
      describe(read_text("a.lp", replaced(plan_lp, "End", "Binary\n open\nEnd"), {.relax_integers = true})),
      HasSubstr("open [0, 1]"));
}

TEST(LinearProgram, KeepsTheObjectivesConstant) {
  EXPECT_EQ(read_text("a.lp", replaced(plan_lp, "2 rye", "9 + 2 rye - 2")).objective_constant, 7);
  EXPECT_EQ(read_text("a.mps", "ROWS\n N gain\n N spare\nCOLUMNS\n x gain 1\nRHS\n s gain -7 spare 3\nENDATA")
                .objective_constant,
            7);
  EXPECT_EQ(read_text("a.ine", "begin\n1 2 real\n1 -1\nend\nmaximize 7 1").objective_constant, 7);
}

TEST(Mps, BoundsOfEveryType) {
  const auto with_bounds = [](const std::string& lines) {
    const std::string start = "ROWS\n N gain\nCOLUMNS\n m 'MARKER' 'INTORG'\n x gain 0\nBOUNDS\n";
    return describe(read_text("a.mps", start + lines + "\nENDATA", {.relax_integers = true}));
  };
  EXPECT_EQ(with_bounds(""), "min | x [0, 1]");
  EXPECT_EQ(with_bounds(" BV b x"), "min | x [0, 1]");
  EXPECT_EQ(with_bounds(" PL b x"), "min | x [0, inf]");
  EXPECT_EQ(with_bounds(" LI b x 2"), "min | x [2, inf]");
  EXPECT_EQ(with_bounds(" FX b x -3"), "min | x [-3, -3]");
  EXPECT_EQ(with_bounds(" UI b x -3\n MI b x"), "min | x [-inf, -3]");
}

TEST(Mps, SpellingDoesNotMatter) {
  EXPECT_EQ(mps_with("OBJSENSE\n    MAX", "objsense maximize"), plan);
  EXPECT_EQ(mps_with("1.5", "0.15D+1"), plan);
  EXPECT_EQ(mps_with("    rhs  ", ""), plan);
  EXPECT_EQ(mps_with("bnd", ""), plan);
  EXPECT_EQ(mps_with(" L  land", "* remark\n\n l\tland\n N spare"), plan);
  EXPECT_EQ(mps_with(" FR bnd       inflow", " MI bnd inflow\n UP bnd inflow 1e30"), plan);
}

TEST(Mps, ReadsAwkwardNames) {
  EXPECT_EQ(mps_with("inflow", "in flo"), replaced(plan, "inflow", "in flo"));
  EXPECT_EQ(mps_with("need", "ne 2"), plan);
  EXPECT_EQ(mps_with("rye", "NAME"), replaced(plan, "rye", "NAME"));
}

TEST(Mps, ReadsRangesAndMinimisesByDefault) {
  EXPECT_THAT(mps_with("BOUNDS", "RANGES\n r land 3 need 2\n mix -1\nBOUNDS"),
              HasSubstr("[7, 10] | 1 inflow [0.5, 2.5] | 1 rye -1 inflow [-1, 0]"));
  EXPECT_EQ(mps_with("OBJSENSE\n    MAX\n", ""), replaced(plan, "max", "min"));
}

TEST(Mps, RefusesFaultsByLine) {
  expect_refusals("a.mps", plan_mps,
                  {{"1.5", "1,5", "line 12: '1,5' is not a number"},
                   {"1.5", "inf", "line 12: 'inf' is infinite"},
                   {"1.5", "", "line 12: "},
                   {"rhs       land", "rhs       lamb", "line 15: the row 'lamb' is not in ROWS"},
                   {"bnd       rye", "bnd       rie", "line 17: the column 'rie' is not in COLUMNS"},
                   {"rye       mix ", "rye       land", "line 11: the column 'rye' has two entries"},
                   {"inflow    mix", "rye       mix", "line 13: the entries of the column 'rye'"},
                   {"E  mix", "E  land", "line 8: the row 'land' is defined twice"},
                   {"need      0.5", "land      0.5", "line 15: 'land' has a second right-hand side"},
                   {"rye       4", "rye       -4", "line 17: 'rye' has a negative upper bound"},
                   {"UP", "SC", "line 17: bounds of type 'SC'"},
                   {"MAX", "MOST", "line 3: OBJSENSE must be"},
                   {"BOUNDS", "BONDS", "line 16: 'BONDS' is not a section"},
                   {"ENDATA", "", "cut short"}});
}

TEST(Lp, SpellingDoesNotMatter) {
  EXPECT_EQ(lp_with("Subject To\n land: rye + 1.5 inflow <=", "s.t. rye\n+1.5inflow=<"), plan);
  EXPECT_EQ(lp_with("inflow >= 0.5", "inflow + 1 > 1.5"), plan);
  EXPECT_EQ(lp_with("2 rye", "rye + 7 + rye"), plan);
  EXPECT_EQ(lp_with("0 <= rye <= 4", "4 >= rye"), plan);
  EXPECT_EQ(lp_with("inflow free", "-Inf <= inflow <= +1e30"), plan);
}

TEST(Lp, ReadsNamesThatResembleNumbersOrKeywords) {
  for (const std::string_view name : {"nano", "gen", "min", "x(1,2)", "y[3]"})
    EXPECT_EQ(lp_with("inflow", name), replaced(plan, "inflow", name));
}

TEST(Lp, RefusesFaultsByLine) {
  expect_refusals("a.lp", plan_lp,
                  {{"rye + 1.5", "rye 1.5", "line 5: expected a sign, <=, >= or ="},
                   {"1.5", "1,5", "line 5: ',5'"},
                   {"1.5", "inf", "a coefficient is infinite"},
                   {"1.5 inflow", "[ inflow ^ 2 ]", "line 5: only linear terms"},
                   {"<= 10", "<= 10 rye", "line 5: the right-hand side must be a single number"},
                   {"<= 10", "<> 10", "line 5: '<>' is not a relation"},
                   {"<= 10", "<= -inf", "'land' has the unusable bounds"},
                   {"Maximize", "max:", "line 2: expected Minimize or Maximize"},
                   {"End", "Semi-Continuous\n rye\nEnd", "'semi-continuous' is not read"},
                   {"End", "End\n rye <= 1", "line 12: there is more after End"},
                   {"End", "", "cut short"}});
}

TEST(Mps, AStarStartsACommentOnlyWhereItStartsNoName) {
  EXPECT_EQ(mps_with("inflow", "*inflo"), replaced(plan, "inflow", "*inflo"));
  EXPECT_EQ(mps_with("rhs ", "*rhs"), plan);
  EXPECT_EQ(mps_with("RHS\n", "*oats land 1\n  * more to come\n  * see 2\nRHS\n"), plan);
}

TEST(Mps, ReadsTheSenseThatPulpWrites) {
  EXPECT_EQ(mps_with("NAME          plan\nOBJSENSE\n    MAX", "*SENSE:Maximize\nNAME plan"), plan);
  EXPECT_EQ(mps_with("NAME", "*SENSE:Minimize\nNAME"), plan);
}

TEST(Lp, ASectionMayShareItsLine) {
  EXPECT_EQ(lp_with("Bounds\n 0 <= rye <= 4\n", "Bounds rye <= 4"), plan);
  EXPECT_EQ(lp_with("Bounds\n 0", "Bounds -0"), plan);
  EXPECT_THAT(refusal("a.lp", replaced(plan_lp, "End", "Generals rye\nEnd")), HasSubstr("not convex: 'rye'"));
  EXPECT_THAT(refusal("a.lp", replaced(replaced(plan_lp, "inflow", "bin"), "End", "Generals\n bin rye\nEnd")),
              HasSubstr("not convex: 'rye', 'bin'"));
}

TEST(LinearProgram, RefusesTheSplitFluxesOfCobrapy) {
  EXPECT_THAT(refusal("a.lp", replaced(plan_lp, "inflow", "rye_reverse_0a1f9")), HasSubstr("reverse part"));
  EXPECT_THAT(refusal("a.mps", replaced(plan_mps, "inflow", "rye_reverse_0a1f9")), HasSubstr("reverse part"));
  EXPECT_EQ(refusal("a.lp", replaced(plan_lp, "inflow", "rye_reverse_trade")), "(accepted)");
}

}  // namespace
}  // namespace inandout::test
