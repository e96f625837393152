"""Convex bodies known by membership, and log-concave densities known by their values."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Floats, Immutable, Numbers, as_floats, as_positive
from ._errors import InputError
from ._job import Job, Progress
from ._labels import Labelled, Variables
from ._polytope import warn_of_caveat
from ._read import PolytopeLike, as_polytope

BatchFunction = Callable[[Floats], ArrayLike]


class ByOracle(Immutable):
    """Something rounded from samples, once, when it is made."""

    def __init__(self, body: _core.Body, remake: Callable[[], Self], hidden: int = 0) -> None:
        self._remake = remake
        warn_of_caveat(body)
        self._body = body
        names = body.polytope.names()
        self.names = tuple(names[: len(names) - hidden])
        """The variables' names, in the order of a sample's columns."""
        self.dimension = body.dimension - hidden

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        """A pickle holds the arguments. Rounding them again gives the same body."""
        return self._remake, ()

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
        names = _texts(names)
        point = _point("centre", centre, names)
        with Job(None, max_seconds, progress).running() as job:
            body = _core.oracle_body(answer, point, *radii, names, job)
        remake = partial(type(self), contains, point, *radii[:2], rms_radius=rms_radius, names=names)
        super().__init__(body, remake)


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

        names = _texts(names)
        point = _point("start", start, names)
        with Job(None, max_seconds, progress).running() as job:
            epigraph = _core.epigraph(answer, probe, point, names, job)
        super().__init__(epigraph, partial(type(self), potential, point, names=names), hidden=1)


class NormBall:
    """The set where the `p`-norm of ``matrix @ (x - centre)`` is at most `radius`; see `Intersection`.

    `p` is from 1 to infinity. The matrix is by default the identity; a wide one gives a cylinder.
    """

    def __init__(
        self, centre: Numbers, radius: float = 1, p: float = 2, matrix: Numbers | None = None
    ) -> None:
        self._state(centre, radius, matrix, as_floats("p", p).item())

    @classmethod
    def ellipsoid(cls, centre: Numbers, form: Numbers, radius: float = 1) -> Self:
        """The set where ``(x - centre) @ form @ (x - centre) <= radius**2``, for a positive definite form."""
        ball = cls.__new__(cls)
        ball._state(centre, radius, form, None)
        return ball

    def _state(self, centre: Numbers, radius: float, matrix: Numbers | None, p: float | None) -> None:
        """Without `p`, the matrix is a form. The labels wait for the intersection's names."""
        self._centre = _copied("centre", centre)
        self._matrix = None if matrix is None else _copied("form" if p is None else "matrix", matrix)
        self._radius, self._p = as_positive("radius", radius), p
        self._core(_unnamed(self._size))

    @property
    def _size(self) -> int:
        return int(np.size(self._centre.values))

    def _core(self, variables: Variables) -> _core.NormBall:
        point = variables.vector("centre", self._centre)
        if self._matrix is None:
            return _core.NormBall.of_norm(point, self._radius, self._p or 0, np.zeros(0))
        name, arrange = ("form", variables.square) if self._p is None else ("matrix", variables.columns)
        matrix = arrange(name, self._matrix)
        if matrix.ndim != 2 or matrix.shape[1] != len(point):
            raise InputError(f"{name} has the shape {matrix.shape}, but the centre has {len(point)} entries")
        if self._p is None:
            return _core.NormBall.of_form(point, matrix, self._radius)
        return _core.NormBall.of_norm(point, self._radius, self._p, matrix)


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
        balls, names = [balls] if isinstance(balls, NormBall) else list(balls), _texts(names)
        linear = None if polytope is None else as_polytope(polytope)
        stated = None if linear is None else linear._stated
        known = names if linear is None else linear.names
        variables = Variables(known) if known or not balls else _unnamed(balls[0]._size)
        parts = [ball._core(variables) for ball in balls]
        with Job(threads, max_seconds, progress).running() as job:
            body = _core.intersection(parts, stated, names, str(device), job)
        super().__init__(body, partial(type(self), balls, linear, names=names, device=device))


def _one_for_each(name: str, function: BatchFunction, points: Floats) -> NDArray[Any]:
    count = len(points)
    answers = np.asarray(function(points))
    if answers.shape != (count,):
        raise InputError(
            f"{name} returned the shape {answers.shape} for {count} points; it must be ({count},)"
        )
    return answers


def _copied(name: str, value: Numbers) -> Labelled:
    table = Labelled.of(value)
    return table._replace(values=as_floats(name, table.values).copy())


def _unnamed(count: int) -> Variables:
    return Variables(_core.Polytope(count).names())


def _point(name: str, value: Numbers, names: Sequence[str]) -> Floats:
    return Variables(names).vector(name, value) if names else Labelled.of(value).vector(name)[0].copy()


def _texts(names: Sequence[str]) -> list[str]:
    return [str(name) for name in names]
