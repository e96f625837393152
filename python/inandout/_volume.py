"""Estimates volumes."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._arguments import Floats, Path, as_positive
from ._drawing import CHECKPOINT_SECONDS
from ._errors import Error
from ._loading import BodyLike, Loaded
from ._options import VolumeOptions, split_options
from ._reports import RunReport

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class VolumeEstimate(RunReport):
    """A volume, as its natural logarithm, and how it was found."""

    log_volume: float
    """Minus infinity for an empty body."""
    standard_error: float
    """Of `log_volume`, so roughly the volume's relative error."""
    interval: tuple[float, float]
    """A 95% interval for `log_volume`."""
    schedule: str
    stages: int
    weights: int
    """The runs through the schedule that the estimate averages."""
    effective_weights: float
    """How many of them count."""
    path: Floats = field(compare=False)
    """A row for each point of the cooling: the schedule's parameter, and ln of the integral there."""

    def __repr__(self) -> str:
        return (
            f"<VolumeEstimate: ln volume {self.log_volume:.4f} ± {self.standard_error:.4f} in dimension "
            f"{self.dimension}; {self.walk} on {self.device}, seed {self.seed}>"
        )

    @property
    def volume(self) -> float:
        """The volume itself; 0 or infinity where it is beyond the range of a float."""
        try:
            return math.exp(self.log_volume)
        except OverflowError:
            return math.inf

    def plot(self) -> "Figure":
        """Plot the cooling path, from a law whose integral is known to the body's own."""
        from ._plots import plot_cooling

        return plot_cooling(self)


def volume(
    body: BodyLike,
    error: float = 0.05,
    *,
    seed: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    **options: Unpack[VolumeOptions],
) -> VolumeEstimate:
    """Estimate the Euclidean volume of a body within its affine hull, or the integral of a `Density`.

    Parameters
    ----------
    body
        A `Polytope`, the path of a file that `read` accepts, a cobrapy model, an `OracleBody`, an
        `Intersection` or a `Density`.
    error
        The standard error of ln volume to reach. The time grows as its inverse square.
    schedule
        How to cool: "gaussian" (the default), "balls" or "exponential".
    target
        With a `Gaussian`, estimate the probability of the body; with an `Exponential`, its integral.
    checkpoint, checkpoint_seconds
        A folder for the run's state, and the time between saves. The same call goes on from it, and ends
        with the estimate of an unbroken run. The folder is then removed.
    walk, chains, seed, device, threads, max_seconds, progress
        As for `Sampler`.
    """
    return volumes(
        [body], error, seed=seed, checkpoint=checkpoint, checkpoint_seconds=checkpoint_seconds, **options
    )[0]


def volumes(
    bodies: Iterable[BodyLike],
    error: float = 0.05,
    *,
    seed: int | None = None,
    checkpoint: Path | None = None,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    on_error: Callable[[Error], Any] | None = None,
    **options: Unpack[VolumeOptions],
) -> list[VolumeEstimate]:
    """Measure many bodies, a body to a core. Body i gets the estimate of `volume` with the seed plus i.

    The options are those of `volume`. Once every body has been tried, the first failure is raised, and a
    checkpoint keeps the other results. Given `on_error`, its answer to a failure takes that body's place.
    """
    if isinstance(bodies, str | os.PathLike):
        raise TypeError("bodies is one path, but must be a list; `volume` takes one body")
    settings, target, job = split_options(_core.VolumeOptions, error=error, seed=seed, **options)
    seconds = as_positive("checkpoint_seconds", checkpoint_seconds)
    loaded = [Loaded(body, target, job) for body in bodies]
    if loaded:
        settings.target = loaded[0].target
    with job.running() as running:
        reports = _core.volumes([body.source() for body in loaded], settings, checkpoint, seconds, running)
    estimates = []
    for index, (body, report) in enumerate(zip(loaded, reports, strict=True)):
        try:
            fields = report()
            fields["path"] = np.reshape([tuple(point.values()) for point in fields["path"]], (-1, 2))
            estimates.append(body.report(VolumeEstimate, fields))
        except Error as failure:
            if len(loaded) > 1:
                failure.add_note(f"in body {index}")
            if on_error is None:
                raise
            estimates.append(on_error(failure))
    return estimates
