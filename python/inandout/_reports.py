"""What a run chose, how well it mixed and how long it took."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self


class Seconds(NamedTuple):
    """Wall-clock seconds, which add up to the run."""

    read: float
    prepare: float
    warmup: float
    sample: float
    write: float


@dataclass(frozen=True)
class RunReport:
    """What sampling and volume estimation both report."""

    walk: str
    device: str
    """Starts with "cpu" or "cuda"."""
    seed: int
    """Repeats the run, on the same kind of device."""
    chains: int
    dimension: int
    seconds: Seconds


class Phase(NamedTuple):
    """A run of the proximal sampler for the density exp(-precision |z|^2 / 2) on the rounded body."""

    precision: float
    iterations: int
    warmness: float


@dataclass(frozen=True)
class Certificate:
    """What is proved of every row, and the plan that proves it.

    Lengths are in the rounded body, which holds the unit ball. Counts are for one row.
    """

    epsilon: float
    """A row's density is at most exp(epsilon) times the uniform one."""
    failure: float
    talk_schedule: bool
    dimension: int
    inner_radius: float
    outer_radius: float
    truncation_radius: float
    """Of the ball that the chains stay in."""
    truncated_share: float
    """Bounds the share of the body outside that ball."""
    step_size: float
    max_trials: int
    phases: tuple[Phase, ...] = field(repr=False)
    iterations: int
    expected_queries: float
    assumptions: tuple[str, ...]

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        fields["phases"] = tuple(Phase(**phase) for phase in fields["phases"])
        return cls(**fields)


@dataclass(frozen=True)
class SampleReport(RunReport):
    """The report on one batch of rows."""

    rows: int
    thin: int
    """Steps between a chain's rows."""
    step_size: float
    max_trials: int
    ess: float
    """The least effective sample size over the free variables and the slowest directions found."""
    rhat: float
    """The largest R-hat."""
    stuck_chains: int
    """Chains that repeated one row for far longer than they take to mix."""
    oracle_queries: int
    """Trials, reflections or chords."""
    exhausted: int
    """Steps that ended where they began."""
    certificate: Certificate | None = None
    """For the rows of a `CertifiedSampler`; `exhausted` then counts the chains that restarted."""
    estimated_seconds: float | None = None
    """That sampler's `CertifiedPlan.estimated_seconds`."""
