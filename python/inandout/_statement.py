"""Turns the arguments of `Polytope` into the library's own."""

import collections
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, Numbers, SparseRows, as_rows
from ._errors import InputError
from ._labels import Doubtful, Labelled, Labels, Variables, labelled_bounds


class Block(NamedTuple):
    """Inequalities or equalities."""

    name: str
    rows: SparseRows
    labels: Labels
    """Of the columns."""
    sides: Floats
    """The lower and the upper one of each row."""


def block_of(name: str, matrix: Numbers | None, side_name: str, side: Numbers | None) -> Block | None:
    if matrix is None and side is None:
        return None
    if matrix is None or side is None:
        raise InputError(f"{name} and {side_name} need each other")
    table = Labelled.of(matrix)
    rows = as_rows(name, table.values)
    if np.ndim(table.values) == 1:
        table = Labelled(None, [], table.rows)
    values, labels = Labelled.of(side).vector(side_name)
    if rows.width == 0 and len(values) == 0:
        return None
    if len(rows) != len(values):
        raise InputError(f"{name} has {len(rows)} rows, but {side_name} has {len(values)} entries")
    # Rows that are merely counted give other labels nothing to match.
    if (
        table.rows
        and not isinstance(labels, Doubtful)
        and (table.rows != _counted(len(rows)) or set(labels) == set(table.rows))
    ):
        values = values[
            _core.NameMatcher(table.rows, f"row of {name}").places(side_name, labels, len(values))
        ]
    lower = values if name == "A_eq" else np.full_like(values, -math.inf)
    return Block(name, rows, table.columns, np.column_stack([lower, values]))


def stated_polytope(
    blocks: list[Block], bounds: Any, names: Sequence[str] | None, objective: Numbers | None
) -> _core.Polytope:
    intervals = labelled_bounds((None, None) if bounds is None else bounds)
    coefficients, objective_labels = (
        (None, []) if objective is None else Labelled.of(objective).vector("objective")
    )
    counts = {block.name: block.rows.width for block in blocks}
    per_variable = {
        "bounds": intervals.values if intervals.values.ndim == 2 else None,
        "names": names,
        "objective": coefficients,
    }
    counts |= {name: len(values) for name, values in per_variable.items() if values is not None}
    count = _agreed_count(counts)

    stated = _core.Polytope(count)
    headers = [block.labels for block in blocks if _are_names(block.labels)]
    chosen = _distinct([str(name) for name in names] if names is not None else [*headers, stated.names()][0])
    # Names that share nothing with the matrices' columns replace them, in their order.
    variables = Variables(headers[0] if headers and set(headers[0]).isdisjoint(chosen) else chosen)

    def places(name: str, labels: Labels) -> list[int]:
        matcher = Variables(chosen) if set(labels) == set(chosen) else variables
        return matcher.places(name, labels, count)

    for name, rows, labels, sides in blocks:
        columns = np.argsort(places(name, labels))[rows.columns]
        stated.add_constraints(
            [f"{name}[{i}]" for i in range(len(rows))], sides, rows.starts, columns, rows.values
        )
    stated.set_variables(
        chosen,
        np.broadcast_to(intervals.values, (count, 2))[places("bounds", intervals.rows)],
        np.zeros(count) if coefficients is None else coefficients[places("objective", objective_labels)],
    )
    return stated


def _are_names(labels: Labels) -> bool:
    return not isinstance(labels, Doubtful) and not all(map(str.isdigit, labels))


def _counted(count: int) -> Labels:
    return [str(i) for i in range(count)]


def _distinct(names: Labels) -> Labels:
    for name, uses in collections.Counter(names).items():
        if uses > 1:
            raise InputError(f"{uses} variables are named {name!r}")
    return names


def _agreed_count(counts: dict[str, int]) -> int:
    if not counts:
        raise InputError("the number of variables is unknown: give A, A_eq, names, or bounds for each")
    if len(set(counts.values())) > 1:
        listing = ", ".join(f"{count} in {name}" for name, count in counts.items())
        raise InputError(f"the arguments disagree on the number of variables: {listing}")
    return next(iter(counts.values()))
