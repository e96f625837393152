"""What a run chose, how well it mixed and how long it took."""

from dataclasses import dataclass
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

    @classmethod
    def _from_core(cls, fields: dict[str, Any], read: float, prepare: float) -> Self:
        """Add the time spent on the body, which the library's report does not cover."""
        seconds = Seconds(*fields["seconds"])
        fields["seconds"] = seconds._replace(read=read, prepare=seconds.prepare + prepare)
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
    """The least effective sample size over the variables that are not fixed."""
    rhat: float
    """The largest R-hat."""
    stuck_chains: int
    """Chains that repeated one row for far longer than they take to mix."""
    oracle_queries: int
    """Trials, reflections or chords."""
    exhausted: int
    """Steps that ended where they began."""
