"""Convex bodies known by membership, and log-concave densities known by their values."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Floats, Numbers, as_floats, as_positive, as_vector
from ._errors import InputError
from ._job import Job, Progress
from ._polytope import warn_of_caveat
from ._read import PolytopeLike, as_polytope

BatchFunction = Callable[[Floats], ArrayLike]


class ByOracle:
    """Something rounded from samples, once, when it is made."""

    def __init__(self, body: _core.Body, hidden: int = 0) -> None:
        warn_of_caveat(body)
        self._body = body
        names = body.polytope.names()
        self.names = tuple(names[: len(names) - hidden])
        """The variables' names, in the order of a sample's columns."""
        self.dimension = body.dimension - hidden

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self.names)} variables, dimension {self.dimension}>"


class OracleBody(ByOracle):
    """A convex body known by a vectorised membership test. It runs on the CPU.

    Parameters
    ----------
    contains
        Takes points of shape (count, variables), and returns a boolean for each. It is called only on the
        thread that called inandout, and what it raises passes through.
    centre, inner_radius, outer_radius
        A ball inside the body and a ball around it. They may be loose.
    rms_radius
        A proved bound on the root of the mean of ``|x - centre|**2``, which shortens a certified run.
    names
        The variables' names; by default x1, x2, ...
    max_seconds, progress
        As for `Sampler`; here they apply to rounding.
    """

    def __init__(
        self,
        contains: BatchFunction,
        centre: Numbers,
        inner_radius: float,
        outer_radius: float,
        *,
        rms_radius: float | None = None,
        names: Sequence[str] = (),
        max_seconds: float | None = None,
        progress: Progress = None,
    ) -> None:
        def answer(points: Floats) -> NDArray[np.uint8]:
            inside = _one_for_each("contains", contains, points)
            if inside.dtype != bool:
                raise InputError(f"contains returned {inside.dtype}, but must return booleans")
            return inside.astype(np.uint8)

        radii = (
            as_positive("inner_radius", inner_radius),
            as_positive("outer_radius", outer_radius),
            math.inf if rms_radius is None else as_positive("rms_radius", rms_radius),
        )
        with Job(None, max_seconds, progress).running() as job:
            super().__init__(
                _core.oracle_body(answer, as_vector("centre", centre), *radii, _texts(names), *job)
            )


class Density(ByOracle):
    """The density proportional to ``exp(-potential(x))``. It runs on the CPU.

    `sample` draws from it, and `volume` estimates its integral.

    Parameters
    ----------
    potential
        A convex function, infinite outside the support. It takes points of shape (count, variables), and
        returns a value for each.
    start
        Any point inside the support, best near the mode.
    names, max_seconds, progress
        As for `OracleBody`.
    """

    def __init__(
        self,
        potential: BatchFunction,
        start: Numbers,
        *,
        names: Sequence[str] = (),
        max_seconds: float | None = None,
        progress: Progress = None,
    ) -> None:
        def evaluate(points: Floats) -> Floats:
            return as_floats("the potential's result", _one_for_each("potential", potential, points))

        def probe(points: Floats) -> Floats:
            # The check of convexity goes far beyond where the function was meant to be used.
            with np.errstate(all="ignore"):
                return evaluate(points)

        def answer(points: Floats) -> Floats:
            values = evaluate(points)
            if np.isnan(values).any():
                where = points[np.isnan(values)][0].tolist()
                raise InputError(f"the potential is NaN at {where}; outside its support it must be infinite")
            return values

        with Job(None, max_seconds, progress).running() as job:
            epigraph = _core.epigraph(answer, probe, as_vector("start", start), _texts(names), *job)
            super().__init__(epigraph, hidden=1)


class NormBall:
    """The set where the `p`-norm of ``matrix @ (x - centre)`` is at most `radius`; see `Intersection`.

    `p` is from 1 to infinity. The matrix is by default the identity; a wide one gives a cylinder.
    """

    def __init__(
        self, centre: Numbers, radius: float = 1, p: float = 2, matrix: Numbers | None = None
    ) -> None:
        point = as_vector("centre", centre)
        rows = np.zeros(0) if matrix is None else _matrix("matrix", matrix, len(point))
        self._core = _core.NormBall.of_norm(
            point, as_positive("radius", radius), as_floats("p", p).item(), rows
        )

    @classmethod
    def ellipsoid(cls, centre: Numbers, form: Numbers, radius: float = 1) -> Self:
        """The set where ``(x - centre) @ form @ (x - centre) <= radius**2``, for a positive definite form."""
        point = as_vector("centre", centre)
        ball = cls.__new__(cls)
        ball._core = _core.NormBall.of_form(
            point, _matrix("form", form, len(point)), as_positive("radius", radius)
        )
        return ball


class Intersection(ByOracle):
    """The points in all of some `NormBall` objects, and in a polytope if one is given. It runs on a GPU too.

    The polytope may have equalities, and names the variables; without one, `names` does. The other arguments
    are as for `Sampler`, and apply to rounding.
    """

    def __init__(
        self,
        balls: NormBall | Sequence[NormBall],
        polytope: PolytopeLike | None = None,
        *,
        names: Sequence[str] = (),
        device: str = "auto",
        threads: int | None = None,
        max_seconds: float | None = None,
        progress: Progress = None,
    ) -> None:
        parts = [ball._core for ball in ([balls] if isinstance(balls, NormBall) else balls)]
        stated = None if polytope is None else as_polytope(polytope)._stated
        with Job(threads, max_seconds, progress).running() as job:
            super().__init__(_core.intersection(parts, stated, _texts(names), str(device), *job))


def _one_for_each(name: str, function: BatchFunction, points: Floats) -> NDArray[Any]:
    count = len(points)
    answers = np.asarray(function(points))
    if answers.shape != (count,):
        raise InputError(
            f"{name} returned the shape {answers.shape} for {count} points; it must be ({count},)"
        )
    return answers


def _matrix(name: str, value: Numbers, width: int) -> Floats:
    matrix = np.atleast_2d(as_floats(name, value))
    if matrix.ndim != 2 or matrix.shape[1] != width:
        raise InputError(f"{name} has the shape {matrix.shape}, but the centre has {width} entries")
    return matrix


def _texts(names: Sequence[str]) -> list[str]:
    return [str(name) for name in names]
