"""BoTorch's hit-and-run, which has no setting but its thinning."""

from typing import Any

import cobra  # noqa: F401 (imported here so that reading a model is not charged for it)
import numpy as np
import torch
from botorch.utils.sampling import HitAndRunPolytopeSampler

from adapters import Array, Draw, is_model, read_network, read_rows


def pair(A: Array, b: Array) -> tuple[Any, Any]:
    return torch.tensor(A), torch.tensor(b[:, None])


def from_file(path: str) -> Any:
    if not is_model(path):
        return HitAndRunPolytopeSampler(pair(*read_rows(path)), seed=1)
    S, lower, upper = read_network(path)
    bounds = torch.tensor(np.stack([lower, upper]))
    return HitAndRunPolytopeSampler(equality_constraints=pair(S, np.zeros(len(S))), bounds=bounds, seed=1)


def from_rounded(A: Array, b: Array) -> Any:
    origin = torch.zeros(A.shape[1], 1, dtype=torch.float64)
    return HitAndRunPolytopeSampler(pair(A, b), interior_point=origin, seed=1)


def start(sampler: Any, setting: str) -> Draw:
    def draw(draws: int, thin: int) -> Array:
        sampler.n_thinning = thin
        rows: Array = sampler.draw(draws).numpy()
        return rows[None]

    return draw
