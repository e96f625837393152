"""Flux sampling for cobrapy models."""

from typing import TYPE_CHECKING, Unpack

from . import _sampler
from ._arguments import as_count
from ._cobra_model import polytope_of as polytope
from ._errors import InputError
from ._options import SampleOptions

if TYPE_CHECKING:
    import cobra
    import pandas

__all__ = ["polytope", "sample"]

_COBRA_METHODS = ("auto", "optgp", "achr", "chrr")


def sample(
    model: "cobra.Model",
    n: int,
    method: str = "auto",
    thinning: int = 100,
    processes: int | None = None,
    seed: int | None = None,
    *,
    objective_fraction: float | None = None,
    default_bound: float | None = None,
    tolerance: float | None = None,
    **options: Unpack[SampleOptions],
) -> "pandas.DataFrame":
    """Sample a model's fluxes, in place of `cobra.sampling.sample`.

    Rows are uniform in net fluxes, close to independent, and meet the constraints added to the model.
    Variables added to it are sampled together with the fluxes, and left out of the result.

    Parameters
    ----------
    model
        A cobrapy model. It is not changed.
    n
        The number of rows.
    method, thinning
        Checked, and otherwise unused: they tune cobrapy's walks. Ours are set by `walk` and `thin`.
    processes
        The number of threads; by default, every core. It does not change the rows.
    seed
        Fixes the rows.
    objective_fraction
        Keeps the objective within this share of its optimum.
    default_bound
        Replaces each infinite bound by this, or its negative.
    tolerance
        How far a bound may move to make up for a solver's noise; by default, 1e-7 of its size.
    **options
        As for `inandout.Sampler`.

    Returns
    -------
    pandas.DataFrame
        Exactly `n` rows, and a column for each reaction in model order. ``attrs["report"]`` holds the
        fields of the run's `inandout.SampleReport`.
    """
    if str(method).lower() not in _COBRA_METHODS:
        raise InputError(f"method is {method!r}, but must be one of {', '.join(_COBRA_METHODS)}")
    as_count("thinning", thinning)
    if processes is not None:
        options.setdefault("threads", as_count("processes", processes))
    body = polytope(model)
    if default_bound is not None:
        body = body.with_default_bound(default_bound)
    if tolerance is not None:
        body = body.with_tolerance(tolerance)
    if objective_fraction is not None:
        body = body.with_objective_fraction(objective_fraction)
    frame = _sampler.sample(body, as_count("n", n, least=0), seed=seed, **options).to_pandas()
    return frame.iloc[:, : len(model.reactions)]
