"""Draws arrays with matplotlib."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._optional import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from ._volume import VolumeEstimate

Values = NDArray[np.floating]

MAX_POINTS = 3000
MAX_DRAWS = 200
TRACED_CHAINS = 3
COOLED = {"gaussian": "precision", "balls": "radius of the ball", "exponential": "rate"}


def _grid(rows: int, columns: int, width: float, height: float, **sharing: str) -> tuple["Figure", Any]:
    pyplot = require("matplotlib.pyplot", "plotting")
    size = (max(columns * width, 4), max(rows * height, 3))
    figure, axes = pyplot.subplots(
        rows, columns, figsize=size, layout="constrained", squeeze=False, **sharing
    )
    for panel in axes.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.locator_params(nbins=4)
    return figure, axes


def _histogram(panel: "Axes", values: Values) -> None:
    low, high = float(values.min()), float(values.max())
    # NumPy cannot cut a range of a few roundings into bins.
    if high - low <= 1e3 * float(np.spacing(np.abs(values).max())):
        panel.axvline(low, color="C0")
    else:
        bins = int(np.clip(2 * len(values) ** (1 / 3), 5, 60))
        panel.hist(values, bins=bins, density=True, histtype="stepfilled", color="C0", alpha=0.8)
    panel.set_yticks([])
    panel.spines["left"].set_visible(False)


def plot_marginals(values: Values, names: Sequence[str]) -> "Figure":
    columns = min(len(names), 4)
    figure, axes = _grid(math.ceil(len(names) / columns), columns, 2.6, 2)
    for panel, column, name in zip(axes.flat, values.T, names, strict=False):
        _histogram(panel, column)
        panel.set_xlabel(name)
    for panel in axes.flat[len(names) :]:
        panel.remove()
    return figure


def plot_pairs(values: Values, names: Sequence[str]) -> "Figure":
    figure, axes = _grid(len(names), len(names), 2.1, 2.1, sharex="col")
    points = values[:MAX_POINTS]
    for (i, j), panel in np.ndenumerate(axes):
        if j > i:
            panel.remove()
        elif j == i:
            _histogram(panel, values[:, i])
        else:
            panel.scatter(points[:, j], points[:, i], s=3, alpha=0.35, linewidths=0, rasterized=True)
            panel.tick_params(labelleft=j == 0)
    for k, name in enumerate(names):
        axes[-1, k].set_xlabel(name)
        if k > 0:
            axes[k, 0].set_ylabel(name)
    figure.align_labels()
    return figure


def plot_traces(chains: Values, names: Sequence[str]) -> "Figure":
    figure, axes = _grid(len(names), 1, 9, 1.7, sharex="col")
    draws = np.arange(0, chains.shape[1], math.ceil(chains.shape[1] / MAX_DRAWS))
    for j, (panel, name) in enumerate(zip(axes.flat, names, strict=True)):
        traces = chains[:, draws, j]
        low, high = np.quantile(traces, [0.05, 0.95], axis=0)
        panel.fill_between(draws, low, high, color="0.88", label=f"middle 90% of {len(chains)} chains")
        for chain, trace in enumerate(traces[:TRACED_CHAINS]):
            panel.plot(
                draws, trace, linewidth=0.8, marker="." if len(draws) < 30 else "", label=f"chain {chain}"
            )
        panel.plot(draws, traces.mean(axis=0), color="black", label="mean")
        panel.set_ylabel(name)
    axes[-1, 0].set_xlabel("draw")
    axes[-1, 0].locator_params(axis="x", nbins=8, integer=True)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5, frameon=False)
    figure.align_labels()
    return figure


def plot_cooling(estimate: "VolumeEstimate") -> "Figure":
    if len(estimate.path) == 0:
        raise InputError("this volume took no cooling, so there is no path to plot")
    figure, axes = _grid(2, 1, 6.5, 2.4, sharex="col")
    integral, parameter = axes.flat
    points = np.arange(len(estimate.path))
    integral.plot(points, estimate.path[:, 1], marker=".")
    result = f"ln volume = {estimate.log_volume:.3f} ± {estimate.standard_error:.3f}"
    integral.axhline(estimate.log_volume, color="black", linestyle="--", linewidth=0.8, label=result)
    integral.set_ylabel("ln of the integral")
    integral.legend(loc="best", frameon=False)
    parameter.plot(points, estimate.path[:, 0], marker=".", color="C1")
    parameter.set_ylabel(COOLED[estimate.schedule])
    parameter.set_xlabel(f"point of the path ({estimate.stages:,} stages in all)")
    parameter.locator_params(axis="x", nbins=8, integer=True)
    figure.align_labels()
    return figure
