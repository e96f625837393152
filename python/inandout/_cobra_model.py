"""States a cobrapy model's feasible set in net fluxes.

cobrapy splits each flux v into forward and reverse variables, v = f - r. A sample that is uniform in
(f, r) is not uniform in v, so every constraint of the solver's problem is rewritten in v.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._errors import InputError
from ._polytope import Polytope

if TYPE_CHECKING:
    import cobra

MAX_KINKS = 12
"""A constraint on the absolute values of k reversible fluxes takes 2**k rows."""


class Column(NamedTuple):
    """A variable x of the polytope: a net flux, or a variable that was added to the model."""

    name: str
    lower: float
    upper: float


class Row(NamedTuple):
    name: str
    terms: dict[int, float]
    lower: float
    upper: float


class Slopes(NamedTuple):
    """A term as a function of x: ``above * x`` where x > 0, and ``below * x`` where x < 0."""

    above: float
    below: float


def limits_of(bounded: Any) -> tuple[float, float]:
    """The bounds of one of the solver's variables or constraints."""
    lower, upper = bounded.lb, bounded.ub
    return -math.inf if lower is None else float(lower), math.inf if upper is None else float(upper)


class NetFluxes:
    """The change from the solver's variables to the polytope's."""

    def __init__(self, model: "cobra.Model", relax_integers: bool) -> None:
        self.columns: list[Column] = []
        self._forward: dict[str, int] = {}
        self._reverse: dict[str, int] = {}
        self._one_way: dict[int, str] = {}  # the only direction of a column whose other part is held at 0
        for index, reaction in enumerate(model.reactions):
            forward, reverse = reaction.forward_variable, reaction.reverse_variable
            (f_low, f_high), (r_low, r_high) = limits_of(forward), limits_of(reverse)
            self.columns.append(Column(reaction.id, f_low - r_high, f_high - r_low))
            self._forward[forward.name] = self._reverse[reverse.name] = index
            if r_high == 0 or f_high == 0:
                self._one_way[index] = "forward" if r_high == 0 else "reverse"
        for variable in model.variables:
            if variable.type != "continuous" and not relax_integers:
                raise InputError(
                    f"the variable {variable.name} is {variable.type}, so the feasible set is not convex; "
                    "inandout.cobra.polytope(model, relax_integers=True) treats it as continuous"
                )
            if variable.name not in self._forward and variable.name not in self._reverse:
                self._forward[variable.name] = len(self.columns)
                self._one_way[len(self.columns)] = "forward"
                self.columns.append(Column(variable.name, *limits_of(variable)))

    def slopes(self, expression: Any) -> dict[int, Slopes]:
        """The terms of a linear expression, by column, with no flux running both ways at once."""
        above: dict[int, float] = defaultdict(float)
        below: dict[int, float] = defaultdict(float)
        for variable, coefficient in expression.as_coefficients_dict().items():
            if not variable.is_Symbol:
                continue  # the solver moves a constraint's constant into its bounds
            if variable.name in self._forward:
                above[self._forward[variable.name]] = float(coefficient)
            else:
                below[self._reverse[variable.name]] = -float(coefficient)
        slopes = {}
        for j in sorted(above.keys() | below.keys()):
            way = self._one_way.get(j)
            slopes[j] = Slopes(
                below[j] if way == "reverse" else above[j], above[j] if way == "forward" else below[j]
            )
        return slopes

    def rows(self, constraint: Any) -> Iterator[Row]:
        """The rows that hold exactly where some split of the fluxes meets the constraint."""
        name = constraint.name
        if not constraint.is_Linear or constraint.indicator_variable is not None:
            raise InputError(f"the constraint {name} is not linear")
        lower, upper = limits_of(constraint)
        slopes = self.slopes(constraint.expression)
        kinks = [j for j, slope in slopes.items() if slope.above != slope.below]
        terms = {j: slope.above for j, slope in slopes.items()}
        if kinks:
            lower, upper = self._convex_side(name, slopes, lower, upper)
        if lower == -math.inf and upper == math.inf:
            return
        if len(kinks) > MAX_KINKS:
            raise InputError(
                f"the constraint {name} bounds the absolute values of {len(kinks)} reversible fluxes, and "
                f"the limit is {MAX_KINKS}; fix their directions, or split them into irreversible reactions"
            )
        # A sum of maxima is within a bound if every choice of its pieces is.
        for choice in itertools.product(*(slopes[j] for j in kinks)):
            yield Row(name, terms | dict(zip(kinks, choice, strict=True)), lower, upper)

    def _convex_side(
        self, name: str, slopes: dict[int, Slopes], lower: float, upper: float
    ) -> tuple[float, float]:
        """Drop a bound that cannot bind, and refuse one that running a flux both ways would help to meet."""
        least = most = 0.0
        for j, (above, below) in slopes.items():
            _, low, high = self.columns[j]
            if above == below:
                ends = [_times(above, low), _times(above, high)]
                least, most = least + min(ends), most + max(ends)
            else:
                parts = [_times(above, high), _times(below, low)]
                least += sum(min(part, 0) for part in parts)
                most += sum(max(part, 0) for part in parts)
        lower, upper = -math.inf if lower <= least else lower, math.inf if upper >= most else upper
        for j, (above, below) in slopes.items():
            if (above > below and lower > -math.inf) or (above < below and upper < math.inf):
                raise InputError(
                    f"the constraint {name} can be met by running {self.columns[j].name} both ways at once, "
                    "so it is no convex limit on net fluxes; write it with the reaction's flux_expression"
                )
        return lower, upper

    def objective(self, model: "cobra.Model") -> list[float]:
        """The objective's coefficients; all 0 unless it is linear in net fluxes."""
        coefficients = [0.0] * len(self.columns)
        slopes = self.slopes(model.objective.expression) if model.objective.is_Linear else {}
        if all(above == below for above, below in slopes.values()):
            for j, slope in slopes.items():
                coefficients[j] = slope.above
        return coefficients


def _times(slope: float, bound: float) -> float:
    return slope * bound if slope else 0.0


def polytope_of(model: "cobra.Model", *, relax_integers: bool = False) -> Polytope:
    """Return the feasible set of a cobrapy model, with the constraints and variables added to it.

    The variables are the net fluxes in model order, and then any that were added. Integer variables are
    refused, unless `relax_integers` makes them continuous.
    """
    net = NetFluxes(model, relax_integers)
    rows = [row for constraint in model.constraints for row in net.rows(constraint)]
    stated = _core.Polytope(len(net.columns))
    stated.maximise = model.objective_direction == "max"
    terms = model.objective.expression.as_coefficients_dict()
    stated.objective_constant = sum(float(term * factor) for term, factor in terms.items() if term.is_Number)
    stated.set_variables(
        [column.name for column in net.columns],
        np.array([(column.lower, column.upper) for column in net.columns], dtype=float),
        np.array(net.objective(model)),
    )
    stated.add_constraints(
        [row.name for row in rows],
        np.array([(row.lower, row.upper) for row in rows], dtype=float),
        np.cumsum([0] + [len(row.terms) for row in rows]),
        np.array([j for row in rows for j in row.terms], dtype=np.int64),
        np.array([value for row in rows for value in row.terms.values()], dtype=float),
    )
    return Polytope._wrap(stated)
