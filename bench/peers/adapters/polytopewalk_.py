"""PolytopeWalk's dense walks. The setting is a walk and its radius."""

import itertools

import cobra  # noqa: F401 (imported here so that reading a model is not charged for it)
import numpy as np
from polytopewalk import FacialReduction, dense
from scipy import sparse

from adapters import Array, Draw, is_model, read_network, read_rows

Problem = tuple[Array, Array, Array]

WALKS = {"hit-and-run": dense.HitAndRun, "dikin": dense.DikinWalk}


def from_file(path: str) -> Problem:
    if is_model(path):
        # Its standard form, in the distances of each flux to its two bounds. Rows stay reduced.
        S, lower, upper = read_network(path)
        identity = sparse.identity(len(lower))
        equalities = sparse.csc_matrix(sparse.bmat([[S, None], [identity, identity]]))
        sides = np.concatenate([-S @ lower, upper - lower])
        reduced = FacialReduction().reduce(equalities, sides, 2 * len(lower), False)
        A, b = reduced.dense_A, reduced.dense_b
    else:
        A, b = read_rows(path)
    return A, b, dense.DenseCenter().getInitialPoint(A, b)


def from_rounded(A: Array, b: Array) -> Problem:
    return A, b, np.zeros(A.shape[1])


def start(problem: Problem, setting: str) -> Draw:
    A, b, point = problem
    name, radius = setting.split()
    walk, seeds = WALKS[name](float(radius)), itertools.count(1)

    def draw(draws: int, thin: int) -> Array:
        nonlocal point
        rows: Array = walk.generateCompleteWalk(draws * thin, point, A, b, thin=thin, seed=next(seeds))
        point = rows[-1]
        return rows[None]

    return draw
