"""Checks what users pass, and converts it to what the library takes. Nothing passed is changed."""

import math
import numbers
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError


class SparseMatrix(Protocol):
    """Any of SciPy's sparse arrays and matrices."""

    def tocsr(self, copy: bool = ...) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Numbers: TypeAlias = ArrayLike | SparseMatrix | Path | Mapping[str, float]
"""An array of any dtype or layout, nested lists, a sparse matrix, a CSV or text file, or numbers by name."""
Floats: TypeAlias = NDArray[np.float64]

MAX_INT = 2**31 - 1


class Immutable:
    """It never changes, so it is its own copy."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def as_count(name: str, value: Any, least: int = 1, most: int = 10**15) -> int:
    """Take a whole number, also when written as 1e6."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and least <= value <= most and value == int(value):
        return int(value)
    raise InputError(f"{name} is {value!r}, but must be a whole number from {least} to {most}")


def as_positive(name: str, value: object) -> float:
    """Take a finite number above zero."""
    if isinstance(value, numbers.Real) and 0 < float(value) < math.inf:
        return float(value)
    raise InputError(f"{name} is {value!r}, but must be a positive number")


def as_floats(name: str, value: Numbers) -> Floats:
    """Take real numbers in any shape."""
    if "numpy.ma" in sys.modules and np.ma.is_masked(value):  # importing it would outlast a small run
        raise InputError(f"{name} has masked entries")
    try:
        array = np.asarray(value.tocsr().toarray() if hasattr(value, "tocsr") else value)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its dtype is {array.dtype}")
        return np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers: {error}") from None


def as_vector(name: str, value: Numbers) -> Floats:
    """Take one row or one column."""
    array = as_floats(name, value)
    if sum(length != 1 for length in array.shape) > 1:
        raise InputError(f"{name} has the shape {array.shape}, but must be one row or one column")
    return array.reshape(-1)


def as_intervals(name: str, value: Any) -> Floats:
    """Take a (low, high) pair or a sequence of them, where None leaves a side open."""
    if hasattr(value, "lb") and hasattr(value, "ub"):  # scipy.optimize.Bounds
        value = np.squeeze(np.stack(np.broadcast_arrays(value.lb, value.ub), axis=-1))
    pairs = np.array(value, dtype=object)
    if pairs.ndim not in (1, 2) or pairs.shape[-1] != 2:
        raise InputError(f"{name} must be one (low, high) pair, or one for each variable")
    is_open = np.vectorize(lambda side: side is None, otypes=[bool])(pairs)
    return as_floats(name, np.where(is_open, [-math.inf, math.inf], pairs))


@dataclass(frozen=True)
class SparseRows:
    """A matrix in compressed sparse rows."""

    width: int
    starts: NDArray[np.int64]
    columns: NDArray[np.int64]
    values: Floats

    def __len__(self) -> int:
        return len(self.starts) - 1


def as_rows(name: str, value: Numbers) -> SparseRows:
    """Take a matrix, without making a sparse one dense. A vector is one row."""
    if hasattr(value, "tocsr") and getattr(value, "ndim", 2) == 2:
        sparse = value.tocsr(copy=True)
        sparse.sum_duplicates()
        starts, columns = sparse.indptr.astype(np.int64), sparse.indices.astype(np.int64)
        return SparseRows(sparse.shape[1], starts, columns, as_floats(name, sparse.data))
    dense = as_floats(name, value)
    if dense.ndim not in (1, 2):
        raise InputError(f"{name} has the shape {dense.shape}, but must be a matrix")
    dense = np.atleast_2d(dense)
    rows, columns = np.nonzero(dense)
    starts = np.searchsorted(rows, np.arange(len(dense) + 1))
    return SparseRows(dense.shape[1], starts, np.ascontiguousarray(columns), dense[rows, columns])
