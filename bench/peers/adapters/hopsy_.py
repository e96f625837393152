"""hopsy. The setting is a proposal, for the billiard its step size, and whether PolyRound rounds first."""

from typing import Any

import cobra  # noqa: F401 (imported here so that reading a model is not charged for it)
import hopsy
import numpy as np

from adapters import Array, Draw, is_model, read_network, read_rows

PROPOSALS = {
    "coordinate": hopsy.UniformCoordinateHitAndRunProposal,
    "hit-and-run": hopsy.UniformHitAndRunProposal,
    "billiard": hopsy.BilliardWalkProposal,
}


def from_file(path: str) -> Any:
    if not is_model(path):
        return hopsy.Problem(*read_rows(path))
    S, lower, upper = read_network(path)
    identity = np.eye(len(lower))
    problem = hopsy.Problem(np.vstack([identity, -identity]), np.concatenate([upper, -lower]))
    return hopsy.add_equality_constraints(problem, S, np.zeros(len(S)))


def from_rounded(A: Array, b: Array) -> Any:
    return hopsy.Problem(A, b, starting_point=np.zeros(A.shape[1]))


def start(problem: Any, setting: str) -> Draw:
    if setting.endswith(", rounded"):
        problem = hopsy.round(problem, simplify=False)
    walk, _, length = setting.removesuffix(", rounded").partition(" ")
    # As in cobrapy, one product after the run maps all the rows back.
    basis, shift = problem.transformation, problem.shift
    reduced = hopsy.Problem(problem.A, problem.b, starting_point=problem.starting_point)
    chain = hopsy.MarkovChain(reduced, PROPOSALS[walk])
    if length:
        chain.proposal.stepsize = float(length) * np.sqrt(problem.A.shape[1])
    generator = hopsy.RandomNumberGenerator(1)

    def draw(draws: int, thin: int) -> Array:
        rows: Array = hopsy.sample(chain, generator, draws, thinning=thin)[1]
        return rows if basis is None else rows @ basis.T + shift

    return draw
