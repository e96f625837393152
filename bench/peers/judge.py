"""The one estimator of effective sample size, and the check of the law, that every sampler faces.

Both are those of `inandout bench`. Rows have the shape (chains, draws, variables).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import inandout
from adapters import Array
from inandout import _core

MAX_GAUGE_SCORE = 5
REFERENCE_ROWS = 16_384
REFERENCE_FLIGHTS = 8


def by_draw(rows: Array) -> NDArray[np.float32]:
    return np.ascontiguousarray(rows.swapaxes(0, 1), dtype=np.float32)


def least_ess(rows: Array) -> float:
    """Over the variables, the slowest directions found, and their distances from their means."""
    if not np.isfinite(rows).all():
        return 0.0
    widths = np.ptp(rows, axis=(0, 1))
    # Fixed fluxes come back from most samplers with rounding noise.
    varying = rows[..., widths > 1e-7 * widths.max()]
    if varying.size == 0:
        return 0.0
    standard = (varying - varying.mean(axis=(0, 1))) / varying.std(axis=(0, 1))
    return float(_core.least_ess_share(by_draw(standard)) * rows.shape[0] * rows.shape[1])


class UniformLaw(NamedTuple):
    """On a rounded body A x <= b."""

    A: Array
    b: Array
    reference: NDArray[np.float32]
    """Nearly independent points from the billiard, a walk that has no axes."""

    @classmethod
    def on(cls, A: Array, b: Array) -> "UniformLaw":
        body = inandout.Polytope(A, b)
        samples = inandout.sample(body, REFERENCE_ROWS, walk="billiard", thin=REFERENCE_FLIGHTS, seed=1)
        return cls(A, b, samples.values.astype(np.float32))

    def admits(self, rows: Array) -> bool:
        """Whether the gauge to the power d is uniform, and linear functions have their means and spreads."""
        gauges = (rows @ (self.A / self.b[:, None]).T).max(axis=-1, keepdims=True)
        shares = np.minimum(gauges, 2) ** self.A.shape[1]
        score = abs(shares.mean() - 0.5) * np.sqrt(12 * least_ess(shares))
        return bool(score < MAX_GAUGE_SCORE) and _core.follows_joint_law(by_draw(rows), self.reference)
