#include <regex>

#include "tests/formats/examples.hpp"
#include "tests/formats/support.hpp"

namespace inandout::test {
namespace {

constexpr std::string_view cell = "max | in(e) [-5, 10], grow [0, inf] *1 | 1 in(e) -2.5 grow [0, 0]";

std::string cell_fbc1() {
  const std::string unbounded =
      std::regex_replace(std::string(cell_fbc2), std::regex(R"( fbc:(\w+FluxBound|strict)="\w+")"), "");
  return replaced(replaced(unbounded, "fbc/version2", "fbc/version1"), "</model>", R"(<fbc:listOfFluxBounds>
<fbc:fluxBound fbc:reaction="R_in__40__e__41__" fbc:operation="greaterEqual" fbc:value="-5"/>
<fbc:fluxBound fbc:reaction="R_in__40__e__41__" fbc:operation="lessEqual" fbc:value="10"/>
</fbc:listOfFluxBounds></model>)");
}

TEST(Metabolic, EveryEncodingGivesTheSameFluxes) {
  for (const Polytope& polytope : {read_text("a.json", cell_json), read_text("a.xml", cell_fbc2),
                                   read_text("a.xml", cell_fbc1()), read_text("a.xml", cell_level2)}) {
    EXPECT_EQ(describe(polytope), cell);
    EXPECT_EQ(polytope.constraints[0].name, "a");
  }
}

TEST(Sbml, ReadsSenseFixedFluxesAndEscapedIds) {
  EXPECT_FALSE(read_text("a.xml", replaced(cell_fbc2, "maximize", "minimize")).maximise);
  EXPECT_THAT(describe(read_text("a.xml", replaced(cell_fbc1(), "lessEqual", "equal"))),
              HasSubstr("in(e) [10, 10]"));
  EXPECT_EQ(read_text("a.xml", replaced(cell_fbc2, "R_grow", "R___945____D___8594__")).names()[1], "α__D_→");
}

TEST(Sbml, ToleratesFaultsThatLeaveThePolytopeAlone) {
  for (const std::string_view instead :
       {"", R"(compartment="c" charge="-0.5")", R"(compartment="c" formula="H2O")"})
    EXPECT_EQ(describe(read_text("a.xml", replaced(cell_level2, R"(compartment="c")", instead))), cell)
        << instead;
}

TEST(Sbml, NotesNeedOnlyHaveTagsThatPairUp) {
  for (const std::string note :
       {"a & b", "&nbsp;", "caf\xE9", "<p>x</P>", "<a href=x>x</a>", "<!-- a -- b -->"})
    EXPECT_EQ(
        describe(read_text("a.xml", replaced(cell_fbc2, "</model>", "<notes>" + note + "</notes></model>"))),
        cell)
        << note;
}

TEST(Sbml, RefusesFaultsByLine) {
  expect_refusals(
      "a.xml", cell_fbc2,
      {{R"("0.5")", R"("0,5")", "line 16: "},
       {R"( stoichiometry="3")", "", "line 15: reaction 'grow' has no finite stoichiometry"},
       {R"(value="10")", R"(value="ten")", "line 8: "},
       {R"(Bound="high")", R"(Bound="tall")", "line 11: the flux bound 'tall' is not defined"},
       {"fbc:upperFluxBound", "fbc:upperFluxbound", "line 11: "},
       {R"(boundaryCondition="true")", R"(boundaryCondition="yes")", "line 7: "},
       {R"(species="M_out")", R"(species="M_b")", "line 12: reaction 'in(e)' uses the metabolite 'b'"},
       {R"(id="M_out")", R"(id="M_a")", "line 7: metabolite 'a' is defined twice"},
       {R"(reaction="R_grow")", R"(reaction="R_x")", "line 19: the reaction 'R_x'"},
       {"listOfProducts", "listOfProduct", "line 11: Element 'listOfProduct'"},
       {"</listOfReactions>", "</listOfSpecies>", "line 17: "},
       {"<listOfReactions>",
        R"(<listOfInitialAssignments><initialAssignment symbol="low"/></listOfInitialAssignments><listOfReactions>)",
        "a formula sets the parameter 'low'"},
       {"</model></sbml>", "", "cut short"},
       {"<sbml ", "<!DOCTYPE sbml><sbml ", "line 2: SBML has no DOCTYPE"},
       {"<sbml ", "<html ", "line 2: this is not SBML"}});
  expect_refusals(
      "a.xml", cell_level2,
      {{R"("2.5")", R"("2,5")", "line 8: "},
       {"stoichiometry", "stoichometry", "line 8: "},
       {R"( stoichiometry="2.5"/>)", "><stoichiometryMath/></speciesReference>", "line 8: a formula"},
       {"listOfProducts", "listOfProduct", "line 3: "},
       {"_BOUND", "_RATE", "gives no flux bounds"}});
  expect_refusals(
      "a.xml", cell_fbc1(),
      {{"lessEqual", "below", "line 23: "}, {R"(fbc:value="10")", R"(fbc:value="x")", "line 23: "}});
}

TEST(CobraJson, ReadsInfinityHoweverItIsWritten) {
  for (const std::string_view open :
       {"Infinity", "null", "1e999", "1.7976931348623157e308", "\"+INF\"", "\"_Inf_\""})
    EXPECT_EQ(describe(read_text("a.json", replaced(cell_json, "\"inf\"", open))), cell) << open;
  for (const std::string_view open : {"-Infinity", "null", "-1e30", "\"-inf\""})
    EXPECT_EQ(read_text("a.json", replaced(cell_json, "-5", open)).variables[0].lower, -infinity) << open;
  EXPECT_EQ(read_text("a.json", replaced(cell_json, "\"inf\"", "999999")).variables[1].upper, 999999);
}

TEST(CobraJson, RefusesFaultsByReaction) {
  expect_refusals("a.json", cell_json,
                  {{"-5", "NaN", "in reaction 'in(e)', 'lower_bound' is"},
                   {"-5", "Infinity", "reaction 'in(e)' has the unusable bounds"},
                   {"-2.5", "true", "in reaction 'grow', 'a' is 'true'"},
                   {"\"a\": -2.5", "\"b\": -2.5", "reaction 'grow' uses the metabolite 'b'"},
                   {"\"lower_bound\": 0,", "", "reaction 'grow' has no 'lower_bound'"},
                   {"grow", "in(e)", "reaction 'in(e)' is defined twice"},
                   {"\"grow\"", "7", "reaction 2 has no 'id'"},
                   {"reactions", "steps", "not a COBRA model"},
                   {"10},", "10}", "line 5"}});
}

TEST(Metabolic, RefusesDeepNestingAndTooManyReactions) {
  const auto repeated = [](std::string_view piece) {
    std::string text;
    for (std::size_t i = 0; i <= max_variables; ++i) text += piece;
    return text;
  };
  EXPECT_THAT(refusal("a.json", repeated("[")), HasSubstr("nesting is deeper"));
  EXPECT_THAT(refusal("a.xml", "<sbml>" + repeated("<a>")), HasSubstr("nesting is deeper"));
  EXPECT_THAT(refusal("a.xml", "<sbml>" + repeated("<reaction/>") + "</sbml>"),
              HasSubstr("more than the limit"));
}

TEST(Sbml, TheSuffixMarksTheBoundaryWhereNothingElseDoes) {
  const std::string unmarked =
      replaced(cell_fbc2, R"(boundaryCondition="true")", R"(boundaryCondition="false")");
  const Polytope old = read_text("a.xml", replaced(unmarked, "M_out", "M_out_b"));
  EXPECT_EQ(describe(old), cell);
  EXPECT_THAT(old.notes, testing::ElementsAre(HasSubstr("read as boundary species")));
  EXPECT_EQ(describe(read_text("a.xml", replaced(cell_fbc2, "M_a", "M_a_b"))), cell);
  // Beside an exchange reaction, a dead end is still the boundary.
  const std::string demand = replaced(
      replaced(unmarked, "M_out", "M_out_b"),
      R"(<listOfProducts><speciesReference species="M_a" stoichiometry="0.5"/></listOfProducts>)", "");
  EXPECT_EQ(read_text("a.xml", demand).constraints.size(), 1);
  const Polytope blood = read_text("a.xml", replaced(cell_level2, "M_a", "M_a_b"));
  EXPECT_EQ(describe(blood), cell);
  EXPECT_THAT(blood.notes, testing::ElementsAre(HasSubstr("are balanced")));
}

TEST(Sbml, AQuadraticObjectiveIsNotReadAsLinear) {
  const auto with_type = [](const std::string& type) {
    return read_text("a.xml", replaced(replaced(cell_fbc2, "fbc/version2", "fbc/version3"), "fbc:coefficient",
                                       "fbc:variableType=\"" + type + "\" fbc:coefficient"));
  };
  EXPECT_EQ(describe(with_type("linear")), cell);
  EXPECT_EQ(describe(with_type("quadratic")), replaced(cell, " *1", ""));
  EXPECT_TRUE(with_type("quadratic").quadratic_objective);
}

TEST(Sbml, TheCompPackageIsRefusedOnlyIfUsed) {
  const std::string declared = replaced(
      cell_fbc2, "<sbml ",
      R"(<sbml xmlns:comp="http://www.sbml.org/sbml/level3/version1/comp/version1" comp:required="true" )");
  EXPECT_EQ(describe(read_text("a.xml", declared)), cell);
  expect_refusals(
      "a.xml", declared,
      {{"</model>",
        R"(<comp:listOfSubmodels><comp:submodel comp:modelRef="m"/></comp:listOfSubmodels></model>)",
        "line 21: submodels"}});
}

}  // namespace
}  // namespace inandout::test
