"""Measures one sampler on one body, at the best of its settings."""

import math
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge import UniformLaw, least_ess
from worker import Drawn, Failed, OutOfTime, Worker

GOAL_ESS = 1000
LEAST_ESS = 50
"""Below this, an estimate says more about the length of the run than about the sampler."""
PILOT_ROWS = 1000
MAX_VALUES = 4_000_000
MAX_ROWS = 40_000
MIN_DRAWS = 20
MAX_REPEATS = 8


@dataclass
class Result:
    setting: str = ""
    thin: int = 0
    ess_per_second: float = 0
    setup_seconds: float = 0
    wrong_law: bool = False
    too_slow: bool = False
    """The run stayed under `LEAST_ESS`, so the rate is only an upper bound."""
    problem: str = ""
    """Why there is no figure."""

    @property
    def measured(self) -> bool:
        return not (self.problem or self.too_slow)

    @property
    def seconds_to_goal(self) -> float:
        return self.setup_seconds + GOAL_ESS / self.ess_per_second if self.ess_per_second else math.inf


def settled(drawn: Drawn) -> Drawn:
    """Drop the first tenth as burn-in, and do not charge for it."""
    draws = drawn.rows.shape[1]
    skipped = draws // 10
    return Drawn(drawn.rows[:, skipped:], drawn.all_chains, drawn.seconds * (1 - skipped / draws))


def tuned_run(worker: Worker, seconds: float, limit: float) -> tuple[Drawn, int]:
    """Thin until a third of the rows are effective, then make one run that fills the rest of the time."""
    drawn = worker.draw(MIN_DRAWS, 1, limit)
    chains, draws, width = drawn.rows.shape
    pilot_draws = max(MIN_DRAWS, PILOT_ROWS // chains)
    thin, spent = 1, drawn.seconds
    step_seconds = drawn.seconds / draws
    # Short calls are mostly overhead, so lengthen the pilot before trusting its speed.
    while draws < pilot_draws and spent + 2 * drawn.seconds < seconds / 2:
        draws = min(pilot_draws, 8 * draws, max(2 * draws, int(seconds / 8 / step_seconds)))
        drawn = worker.draw(draws, 1, limit)
        spent, step_seconds = spent + drawn.seconds, drawn.seconds / draws
    while draws == pilot_draws:
        share = least_ess(drawn.rows) / (chains * drawn.rows.shape[1])
        growth = min(4, round(0.4 / max(share, 0.01)))
        if growth < 2 or spent + 2 * drawn.seconds > seconds / 2:
            break
        thin *= growth
        drawn = worker.draw(draws, thin, limit)
        spent, step_seconds = spent + drawn.seconds, drawn.seconds / (draws * thin)
    most = min(MAX_ROWS, MAX_VALUES // width) // chains
    fitting = int(max(seconds - spent, seconds / 3) / (step_seconds * thin))
    draws = max(MIN_DRAWS, min(most, fitting))
    drawn = worker.draw(draws, thin, limit)
    # A run of a few milliseconds is at the mercy of page faults, so it is timed again while there is time.
    repeats = min(MAX_REPEATS, int(seconds / 3 / drawn.seconds))
    times = [drawn.seconds, *(worker.draw(draws, thin, limit).seconds for _ in range(repeats))]
    return settled(drawn._replace(seconds=statistics.median(times))), thin


def judged(result: Result, drawn: Drawn, thin: int, law: UniformLaw | None) -> Result:
    result.thin = thin
    ess = least_ess(drawn.rows)
    result.too_slow = ess < LEAST_ESS
    result.ess_per_second = max(ess, LEAST_ESS) * drawn.all_chains / len(drawn.rows) / drawn.seconds
    if law is not None and not result.too_slow:
        result.wrong_law = not law.admits(drawn.rows)
    return result


def measure(
    worker: Worker,
    path: Path,
    settings: Sequence[str],
    limit: float,
    seconds: float,
    law: UniformLaw | None = None,
) -> Result:
    """Sample for about `seconds` with each setting. Set-up, or any one call, may take up to `limit`."""
    results = []
    try:
        loading = worker.load(str(path), limit)
        for setting in settings:
            result = Result(setting, setup_seconds=loading + worker.start(setting, limit - loading))
            results.append(judged(result, *tuned_run(worker, seconds, limit), law))
    except OutOfTime:
        results.append(Result(problem=f"over {limit:.0f} s"))
    except Failed as failure:
        # An earlier setting's result would hide this.
        print(f"warning: after {len(results)} of the settings {settings}: {failure}", file=sys.stderr)
        results.append(Result(problem=f"failed: {failure}"))

    def demerits(result: Result) -> tuple[float, ...]:
        cost = -result.ess_per_second if path.suffix == ".npz" else result.seconds_to_goal
        return bool(result.problem), result.too_slow, result.wrong_law, cost

    return min(results, key=demerits)
