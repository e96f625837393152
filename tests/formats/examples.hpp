#pragma once

#include <array>
#include <string_view>

/// One small good file of each kind.
namespace inandout::test {

inline constexpr std::string_view triangle_ine = R"(triangle
H-representation
begin
3 3 rational
0 1 0
0 0 1
3/2 -1 -2
end
)";

inline constexpr std::string_view triangle_csv = R"(rye,oats,b
-1,0,0
0,-1,0
1,2.5,1500
)";

inline constexpr std::string_view plan_mps = R"(NAME          plan
OBJSENSE
    MAX
ROWS
 N  gain
 L  land
 G  need
 E  mix
COLUMNS
    rye       gain      2              land      1
    rye       mix       1
    inflow    land      1.5            need      1
    inflow    mix       -1
RHS
    rhs       land      10             need      0.5
BOUNDS
 UP bnd       rye       4
 FR bnd       inflow
ENDATA
)";

inline constexpr std::string_view plan_lp = R"(\ plan
Maximize
 gain: 2 rye
Subject To
 land: rye + 1.5 inflow <= 10
 need: inflow >= 0.5
 mix: rye - inflow = 0
Bounds
 0 <= rye <= 4
 inflow free
End
)";

inline constexpr std::string_view cell_json = R"json({
"metabolites": [{"id": "a", "name": "a \"quoted\" Infinity ["}],
"reactions": [
 {"id": "in(e)", "metabolites": {"a": 1}, "lower_bound": -5, "upper_bound": 10},
 {"id": "grow", "metabolites": {"a": -2.5}, "lower_bound": 0, "upper_bound": "inf", "objective_coefficient": 1}
]})json";

inline constexpr std::string_view cell_fbc2 = R"(<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1" fbc:required="false"
      xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version2"><model fbc:strict="true">
<notes><p xmlns="http://www.w3.org/1999/xhtml" title="1 > 0">Two <!-- <reaction> -->
reactions</p></notes>
<listOfSpecies><species id="M_a" boundaryCondition="false"/>
<species id="M_out" boundaryCondition="true"/></listOfSpecies>
<listOfParameters><parameter id="low" value="-5"/><parameter id="high" value="10"/>
<parameter id="zero" value="0"/><parameter id="open" value="INF"/></listOfParameters>
<listOfReactions>
<reaction id="R_in__40__e__41__" reversible="true" fbc:lowerFluxBound="low" fbc:upperFluxBound="high">
<listOfReactants><speciesReference species="M_out" stoichiometry="1"/></listOfReactants>
<listOfProducts><speciesReference species="M_a" stoichiometry="1"/></listOfProducts></reaction>
<reaction id="R_grow" reversible="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="open">
<listOfReactants><speciesReference species="M_a" stoichiometry="3"/></listOfReactants>
<listOfProducts><speciesReference species="M_a" stoichiometry="0.5"/></listOfProducts></reaction>
</listOfReactions>
<fbc:listOfObjectives fbc:activeObjective="growth"><fbc:objective fbc:id="growth" fbc:type="maximize">
<fbc:listOfFluxObjectives><fbc:fluxObjective fbc:reaction="R_grow" fbc:coefficient="1"/>
</fbc:listOfFluxObjectives></fbc:objective></fbc:listOfObjectives>
</model></sbml>
)";

inline constexpr std::string_view cell_level2 =
    R"(<sbml xmlns="http://www.sbml.org/sbml/level2" level="2" version="1"><model>
<listOfSpecies><species id="M_a" compartment="c"/></listOfSpecies><listOfReactions>
<reaction id="R_in__40__e__41__"><listOfProducts><speciesReference species="M_a"/></listOfProducts>
<kineticLaw><math xmlns="http://www.w3.org/1998/Math/MathML"><ci>FLUX</ci></math><listOfParameters>
<parameter id="LOWER_BOUND" value="-5"/><parameter id="UPPER_BOUND" value="10"/>
</listOfParameters></kineticLaw></reaction>
<reaction id="R_grow" reversible="false">
<listOfReactants><speciesReference species="M_a" stoichiometry="2.5"/></listOfReactants>
<kineticLaw><listOfParameters><parameter id="OBJECTIVE_COEFFICIENT" value="1"/></listOfParameters></kineticLaw>
</reaction></listOfReactions></model></sbml>
)";

struct Example {
  std::string_view name, text;
};

inline constexpr std::array examples{Example{"a.ine", triangle_ine}, Example{"a.csv", triangle_csv},
                                     Example{"a.mps", plan_mps},     Example{"a.lp", plan_lp},
                                     Example{"a.json", cell_json},   Example{"a.xml", cell_fbc2},
                                     Example{"a.sbml", cell_level2}};

}  // namespace inandout::test
