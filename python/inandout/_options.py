"""The keyword arguments that several functions share. `Sampler` documents them."""

from typing import Literal, TypeAlias, TypedDict

from . import _core
from ._arguments import MAX_INT, as_choice, as_count
from ._job import Progress
from ._targets import Target

Walk: TypeAlias = Literal["auto", "in-and-out", "billiard", "coordinate", "hit-and-run", "ball", "speedy"]


class WalkOptions(TypedDict, total=False):
    target: Target | None
    walk: Walk
    chains: int | None
    thin: int | None
    step_size: float | None
    max_trials: int | None
    device: str
    threads: int | None
    max_seconds: float | None
    progress: Progress


def set_run_options(
    options: _core.RunOptions,
    target: Target | None,
    walk: Walk,
    chains: int | None,
    seed: int | None,
    device: str,
) -> None:
    if not isinstance(target, Target | None):
        raise TypeError(f"target is {target!r}, but must be a Gaussian, an Exponential, or None for uniform")
    options.walk = as_choice("walk", walk, _core.walks)
    options.device = str(device)
    if chains is not None:
        options.chains = as_count("chains", chains, most=MAX_INT)
    if seed is not None:
        options.seed = as_count("seed", seed, least=0, most=2**64 - 1)
