"""dingo, the Python face of volesti, with its multiphase billiard walk, which rounds as it goes.

Its single walks are left out: in release 0.1.6 they return only zeros.
"""

import numpy as np
from dingo import MetabolicNetwork, PolytopeSampler

from adapters import Array, Draw, is_model, read_model, read_rows

Problem = tuple[Array, Array, Array | None, Array | None]

ROWS_PER_ESS = 5
"""It is asked for an ESS, not for rows."""


def from_file(path: str) -> Problem:
    if not is_model(path):
        return from_rounded(*read_rows(path))
    network = MetabolicNetwork.from_cobra_model(read_model(path))
    network.set_opt_percentage(0)  # the whole feasible set, as for the others
    A, b, basis, shift = PolytopeSampler(network).get_polytope()
    return A, b, basis, shift


def from_rounded(A: Array, b: Array) -> Problem:
    return A, b, None, None


def start(problem: Problem, setting: str) -> Draw:
    A, b, basis, shift = problem

    def draw(draws: int, thin: int) -> Array:
        ess = max(draws * thin // ROWS_PER_ESS, 100)
        rows = PolytopeSampler.sample_from_polytope(A.copy(), b.copy(), ess).T[::thin]
        return np.asarray(rows if basis is None else rows @ basis.T + shift)[None]

    return draw
