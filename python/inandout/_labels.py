"""Matches labelled arguments to the variables by name, whatever their order."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, Numbers, as_floats, as_intervals, as_vector
from ._errors import InputError
from ._job import Job

Labels = list[str]
_UPPER_WORDS = {"upper", "high", "max", "maximum", "ub", "hi", "upper_bound"}
_LOWER_WORDS = {"lower", "low", "min", "minimum", "lb", "lo", "lower_bound"}


class Doubtful(Labels):
    """The words of a file's comment, or R's V1, V2, ... They need not name anything."""


class Labelled(NamedTuple):
    """An argument, with the labels of its rows and columns. Either list is empty where it has none."""

    values: Any
    rows: Labels
    columns: Labels

    @classmethod
    def of(cls, value: Any) -> "Labelled":
        """Take a file, a mapping, or an object of pandas, xarray or Polars. Anything else has no labels."""
        if isinstance(value, Labelled):
            return value
        if isinstance(value, str | os.PathLike):
            with Job().running() as job:
                values, rows, columns, in_doubt = _core.read_table(value, job)
            return cls(values, rows, Doubtful(columns) if in_doubt else columns)
        if isinstance(value, Mapping) and not hasattr(value, "tocsr"):
            return cls(list(value.values()), _texts(value), [])
        if hasattr(value, "get_index"):
            axes = [value.get_index(dimension) for dimension in value.dims]
        else:
            axes = getattr(value, "axes", [[], getattr(value, "columns", [])])
        rows, columns, *_ = [*map(_texts, axes), [], []]
        return cls(value, rows, columns)

    def vector(self, name: str) -> tuple[Floats, Labels]:
        """One row or one column, and the labels along it. A lone entry's header may be a mere title."""
        entries = as_vector(name, self.values)
        is_row = len(entries) > 1 and len(self.columns) == len(entries)
        return entries, self.columns if is_row else self.rows if len(self.rows) == len(entries) else []


def _texts(labels: Any) -> Labels:
    return [str(label) for label in labels]


class Variables:
    """Puts arguments in the order of a body's variables."""

    def __init__(self, names: Sequence[str]) -> None:
        self._matcher = _core.NameMatcher(list(names), "variable")

    def _trusted(self, labels: Labels) -> Labels:
        return self._matcher.trusted(labels, isinstance(labels, Doubtful))

    def places(self, name: str, labels: Labels, count: int) -> list[int]:
        return self._matcher.places(name, self._trusted(labels), count)

    def vector(self, name: str, value: Numbers | Labelled) -> Floats:
        entries, labels = Labelled.of(value).vector(name)
        return entries[self.places(name, labels, len(entries))]

    def columns(self, name: str, value: Numbers | Labelled) -> Floats:
        """A matrix with a column for each variable. A vector is one row."""
        table = Labelled.of(value)
        matrix = as_floats(name, table.values)
        if matrix.ndim != 2:
            return np.atleast_2d(matrix if matrix.ndim > 2 else self.vector(name, table))
        return np.ascontiguousarray(matrix[:, self.places(name, table.columns, matrix.shape[1])])

    def square(self, name: str, value: Numbers | Labelled) -> Floats:
        """A symmetric matrix. Where only one side has labels, they hold for both."""
        table = Labelled.of(value)
        matrix = as_floats(name, table.values)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"{name} has the shape {matrix.shape}, but a covariance or form is square")
        rows, columns = self._matcher.places_in_square(
            name, table.rows, self._trusted(table.columns), len(matrix)
        )
        return matrix[np.ix_(rows, columns)]


def labelled_bounds(value: Any) -> Labelled:
    """One (low, high) pair, or a pair in each row."""
    table = Labelled.of(value)
    values = table.values
    if getattr(values, "dtype", None) == np.dtype(object) and np.ndim(values) == 1:
        values = list(values)  # a Series of pairs
    if _sides(table.rows) is not None and np.ndim(values) == 2:
        table, values = Labelled(None, table.columns, table.rows), np.array(values, dtype=object).T
    if _sides(table.columns if np.ndim(values) == 2 else table.rows) == [1, 0]:
        values = np.array(values, dtype=object)[..., ::-1]
    intervals = as_intervals("bounds", values)
    return Labelled(intervals, table.rows if intervals.ndim == 2 else [], [])


def _sides(labels: Labels) -> list[int] | None:
    """The places of the lower and the upper side, where the labels name just those two."""
    words = [label.strip().lower().replace(" ", "_") for label in labels]
    for order in ([0, 1], [1, 0]):
        if len(words) == 2 and words[order[0]] in _LOWER_WORDS and words[order[1]] in _UPPER_WORDS:
            return order
    return None
