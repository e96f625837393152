"""Estimates volumes."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from . import _core
from ._arguments import Floats, as_choice, as_positive
from ._job import Job, Progress
from ._loading import BodyLike, load
from ._options import Walk, set_run_options
from ._reports import RunReport
from ._targets import Target

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Schedule: TypeAlias = Literal["gaussian", "balls", "exponential"]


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
    schedule: Schedule = "gaussian",
    target: Target | None = None,
    walk: Walk = "auto",
    chains: int | None = None,
    seed: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    max_seconds: float | None = None,
    progress: Progress = None,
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
        How to cool: "gaussian", "balls" or "exponential".
    target
        With a `Gaussian`, estimate the probability of the body; with an `Exponential`, its integral.
    walk, chains, seed, device, threads, max_seconds, progress
        As for `Sampler`.
    """
    options = _core.VolumeOptions()
    set_run_options(options, target, walk, chains, seed, device)
    options.error = as_positive("error", error)
    options.schedule = as_choice("schedule", schedule, _core.schedules)
    job = Job(threads, max_seconds, progress)
    loaded = load(body, job)
    loaded.aim(options, target)
    with job.running() as arguments:
        fields = _core.volume(loaded.body, options, *arguments)
    fields["path"] = np.reshape([tuple(point.values()) for point in fields["path"]], (-1, 2))
    return loaded.report(VolumeEstimate, fields)
