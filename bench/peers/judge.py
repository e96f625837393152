"""The one estimator of effective sample size, and the check of the law, that every sampler faces."""

import numpy as np
from arviz_stats.base import array_stats

from adapters import Array

MAX_VARIABLES = 24


def ess_of(series: Array) -> Array:
    """ArviZ's split-chain estimate, for each variable of (chains, draws, variables)."""
    return np.asarray(array_stats.ess(series, chain_axis=0, draw_axis=1, method="mean"))


def least_ess(rows: Array) -> float:
    """The least over some evenly spaced variables and their centred squares, and at most the row count."""
    if not np.isfinite(rows).all():
        return 0.0
    widths = np.ptp(rows, axis=(0, 1))
    # Fixed fluxes come back from most samplers with rounding noise.
    varying = np.flatnonzero(widths > 1e-7 * widths.max())
    if len(varying) == 0:
        return 0.0
    chosen = rows[..., varying[:: -(-len(varying) // MAX_VARIABLES)]]
    chosen = (chosen - chosen.mean(axis=(0, 1))) / chosen.std(axis=(0, 1))
    least = np.nan_to_num([ess_of(chosen), ess_of(chosen**2)]).min()
    return float(min(least, rows.shape[0] * rows.shape[1]))


def law_score(rows: Array, A: Array, b: Array) -> float:
    """Standard errors from uniformity: under that law, the gauge to the power d is uniform on (0, 1)."""
    shares = np.minimum((rows @ (A / b[:, None]).T).max(axis=-1, keepdims=True), 2) ** A.shape[1]
    return float(abs(shares.mean() - 0.5) * np.sqrt(12 * ess_of(shares)[0]))
