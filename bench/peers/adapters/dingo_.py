"""dingo, the Python face of volesti, rounded to John's position. The setting is a walk."""

import numpy as np
from dingo import MetabolicNetwork, PolytopeSampler

from adapters import Array, Draw, is_model, read_model, read_rows

Problem = tuple[Array, Array, Array | None, Array | None]


def from_file(path: str) -> Problem:
    if not is_model(path):
        A, b, basis, shift = PolytopeSampler.round_polytope(*read_rows(path))[:4]
        return A, b, basis, shift
    network = MetabolicNetwork.from_cobra_model(read_model(path))
    network.set_opt_percentage(0)  # the whole feasible set, as for the others
    A, b, null_space, offset = PolytopeSampler(network).get_polytope()
    A, b, basis, shift = PolytopeSampler.round_polytope(A, b)[:4]
    return A, b, null_space @ basis, null_space @ shift + offset


def from_rounded(A: Array, b: Array) -> Problem:
    return A, b, None, None


def start(problem: Problem, setting: str) -> Draw:
    A, b, basis, shift = problem

    def draw(draws: int, thin: int) -> Array:
        rows = PolytopeSampler.sample_from_polytope_no_multiphase(A, b, setting, draws, thinning=thin).T
        return np.asarray(rows if basis is None else rows @ basis.T + shift)[None]

    return draw
