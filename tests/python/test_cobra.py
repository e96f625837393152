import inspect

import cobra
import numpy as np
import pytest
from scipy import stats
from support import assert_follows

import inandout
from inandout import InputError


def free_fluxes(*bounds):
    model = cobra.Model()
    model.add_reactions(
        [cobra.Reaction(f"v{j}", lower_bound=low, upper_bound=high) for j, (low, high) in enumerate(bounds)]
    )
    return model


def constrain(model, expression, lb=None, ub=None):
    model.add_cons_vars(model.problem.Constraint(expression, lb=lb, ub=ub, name="added"))


def total_flux(model):
    return sum(reaction.forward_variable + reaction.reverse_variable for reaction in model.reactions)


@pytest.fixture(scope="module")
def textbook():
    return cobra.io.load_model("textbook")


def test_independent_fluxes_are_uniform_in_their_net_values():
    fluxes = inandout.cobra.sample(free_fluxes((-1, 1), (0, 1), (-1, 1)), 100_000, seed=1)
    np.testing.assert_allclose(fluxes.var(), [1 / 3, 1 / 12, 1 / 3], rtol=0.015)


def test_the_arguments_are_those_of_cobrapy():
    theirs = list(inspect.signature(cobra.sampling.sample).parameters)
    assert list(inspect.signature(inandout.cobra.sample).parameters)[: len(theirs)] == theirs
    model = free_fluxes((0, 1))
    assert inandout.cobra.sample(model, 7, "optgp", 10, 4, 1).equals(inandout.cobra.sample(model, 7, seed=1))
    with pytest.raises(ValueError, match="method is 'gibbs'"):
        inandout.cobra.sample(model, 7, method="gibbs")


def test_a_stock_model_gives_steady_states_and_is_left_alone(textbook):
    before = textbook.solver.to_json()
    fluxes = inandout.cobra.sample(textbook, 501, seed=1)
    assert list(fluxes.columns) == [reaction.id for reaction in textbook.reactions]
    assert (len(fluxes), fluxes.attrs["report"]["dimension"]) == (501, 24)
    assert np.abs(fluxes.to_numpy() @ cobra.util.create_stoichiometric_matrix(textbook).T).max() < 1e-8
    assert all(fluxes[reaction.id].between(*reaction.bounds).all() for reaction in textbook.reactions)
    assert textbook.solver.to_json() == before


def test_changes_in_a_context_and_the_objective_are_honoured(textbook):
    with textbook:
        textbook.reactions.PGI.knock_out()
        best = textbook.slim_optimize()
        fluxes = inandout.cobra.sample(textbook, 200, seed=1, objective_fraction=0.9)
    assert (fluxes["PGI"] == 0).all()
    assert fluxes["Biomass_Ecoli_core"].between(0.9 * best - 1e-8, best).all()


def test_a_default_bound_closes_an_open_flux():
    fluxes = inandout.cobra.sample(free_fluxes((0, float("inf")), (0, 1)), 2000, seed=1, default_bound=50)
    assert 49 < fluxes["v0"].max() <= 50


def test_the_objective_keeps_its_constant():
    model = free_fluxes((0, 1), (0, 1))
    model.objective = model.problem.Objective(model.reactions[0].flux_expression + 3, direction="max")
    fluxes = inandout.cobra.sample(model, 2000, seed=1, objective_fraction=0.9)
    assert 0.6 - 1e-9 <= fluxes["v0"].min() < 0.61


def test_an_added_constraint_cuts_the_set():
    model = free_fluxes((-1, 0), (-1, 1))
    v0, v1 = (reaction.flux_expression for reaction in model.reactions)
    constrain(model, v0 + v1 + 5, lb=5)
    assert_follows(inandout.cobra.sample(model, 20_000, seed=1)["v1"], stats.beta(2, 1))


def test_an_added_variable_limits_the_fluxes_and_is_left_out():
    model = free_fluxes((-1, 1))
    enzyme = model.problem.Variable("enzyme", lb=-1, ub=0.5)
    constrain(model, 2 * model.reactions.v0.flux_expression - enzyme, lb=0, ub=0)
    fluxes = inandout.cobra.sample(model, 20_000, seed=1)
    assert list(fluxes.columns) == ["v0"]
    assert_follows(fluxes["v0"], stats.uniform(-0.5, 0.75))
    assert inandout.sample(model, 1).names == ("v0", "enzyme")


def test_a_mass_balance_edited_in_the_solver_is_honoured():
    model = free_fluxes((0, 1), (0, 1))
    metabolite = cobra.Metabolite("m")
    model.reactions.v0.add_metabolites({metabolite: 1})
    model.constraints["m"].ub = 0.25
    assert_follows(inandout.cobra.sample(model, 20_000, seed=1)["v0"], stats.uniform(0, 0.25))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_limit_on_total_flux_is_a_ball_of_the_one_norm(sign):
    model = free_fluxes((-9, 9), (-9, 9), (0, 9), (-9, 0))
    constrain(model, sign * total_flux(model), *sorted([0, sign]))
    fluxes = inandout.cobra.sample(model, 20_000, seed=1)
    assert_follows(fluxes.abs().sum(axis=1), stats.beta(4, 1))
    assert (fluxes["v0"] > 0).mean() == pytest.approx(0.5, abs=0.02)


def test_a_constraint_that_a_futile_split_meets_is_refused():
    model = free_fluxes((-1, 1))
    constrain(model, total_flux(model), lb=0.5)
    with pytest.raises(InputError, match="added can be met by running v0 both ways"):
        inandout.cobra.sample(model, 1)


def test_too_many_absolute_values_are_refused():
    model = free_fluxes(*[(-1, 1)] * 13)
    constrain(model, total_flux(model), ub=1)
    with pytest.raises(InputError, match="13 reversible fluxes"):
        inandout.cobra.sample(model, 1)


def test_integer_variables_are_refused_unless_relaxed():
    model = free_fluxes((0, 1))
    model.add_cons_vars(model.problem.Variable("switch", type="binary"))
    with pytest.raises(InputError, match="switch is binary"):
        inandout.cobra.sample(model, 1)
    assert inandout.cobra.polytope(model, relax_integers=True).bounds.tolist() == [[0, 1], [0, 1]]
