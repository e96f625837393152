"""One module for each sampler, imported only in that sampler's own environment.

A module has `from_file(path)` and `from_rounded(A, b)`, which return its own form of a problem, and
`start(problem, setting)`, which returns a `Draw`. The origin is inside a rounded body.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

Draw = Callable[[int, int], Array]
"""Takes the draws of each chain and the thinning; returns the shape (chains, draws, variables)."""

GPU_CHAINS = 8192


class Network(NamedTuple):
    stoichiometry: Array
    lower: Array
    upper: Array


def is_model(path: str) -> bool:
    return not path.endswith(".csv")


def read_rows(path: str) -> tuple[Array, Array]:
    table = np.loadtxt(path, delimiter=",")
    return table[:, :-1].copy(), table[:, -1].copy()


def read_model(path: str) -> Any:
    import cobra

    return cobra.io.read_sbml_model(path)


def read_network(path: str) -> Network:
    import cobra

    model = read_model(path)
    lower, upper = np.array([reaction.bounds for reaction in model.reactions], dtype=float).T
    return Network(cobra.util.create_stoichiometric_matrix(model), lower, upper)
