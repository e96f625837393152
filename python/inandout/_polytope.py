"""A polytope as the user states it, and what preparation finds out about it."""

import copyreg
import pathlib
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias, cast

from . import _core
from ._arguments import Floats, Immutable, Numbers, Path, as_floats, as_intervals, as_positive
from ._errors import InputError
from ._job import Job, Progress
from ._statement import block_of, stated_polytope

Status: TypeAlias = Literal["bounded", "unbounded", "empty", "point"]


class Rounded(NamedTuple):
    """A polytope as ``x = shift + basis @ z`` for ``A @ z <= b``: full-dimensional, and round about 0."""

    A: Floats
    b: Floats
    basis: Floats
    shift: Floats


class Polytope(Immutable):
    """The set of x with ``A @ x <= b``, ``A_eq @ x == b_eq`` and x within `bounds`.

    It may be flat, and may have redundant rows and hidden equalities. It never changes, and is prepared
    (reduced to its affine hull and rounded) once, when first needed. Arguments with labels, such as
    those of pandas, are matched by name.

    Parameters
    ----------
    A, b, A_eq, b_eq
        Arrays of any dtype or layout, lists, SciPy sparse matrices, or paths of CSV files.
    bounds
        One ``(low, high)`` pair for all variables, or one for each; None leaves a side open.
        Unlike in `scipy.optimize.linprog`, variables are free by default.
    names
        The variables' names. By default, the labels of the columns of `A`, or else x1, x2, ...
    objective, maximise
        A linear objective and its sense, for `with_objective_fraction`.
    """

    _tolerance = _core.default_tolerance

    def __init__(
        self,
        A: Numbers | None = None,
        b: Numbers | None = None,
        A_eq: Numbers | None = None,
        b_eq: Numbers | None = None,
        bounds: Any = None,
        *,
        names: Sequence[str] | None = None,
        objective: Numbers | None = None,
        maximise: bool = True,
    ) -> None:
        blocks = block_of("A", A, "b", b), block_of("A_eq", A_eq, "b_eq", b_eq)
        self._stated = stated_polytope([block for block in blocks if block], bounds, names, objective)
        self._stated.maximise = bool(maximise)
        self._body: _core.Body | None = None

    @classmethod
    def _wrap(cls, source: _core.Polytope | _core.Body) -> Self:
        polytope = cls.__new__(cls)
        if isinstance(source, _core.Body):
            polytope._keep(source)
            polytope._stated = source.polytope
        else:
            polytope._stated, polytope._body = source, None
        return polytope

    def __repr__(self) -> str:
        text = f"{len(self.names)} variables, {self._stated.constraint_count} constraints"
        if self._body is not None:
            text += f", {self.status}"
            if self.dimension:
                text += f", dimension {self.dimension}"
        return f"<Polytope: {text}>"

    @property
    def names(self) -> tuple[str, ...]:
        """The variables' names, in the order of a sample's columns."""
        return tuple(self._stated.names())

    @property
    def bounds(self) -> Floats:
        """Each variable's stated lower and upper bound, in an array of shape (variables, 2)."""
        return self._stated.bounds()

    @property
    def status(self) -> Status:
        """What kind of set this is; see `diagnosis`."""
        return cast(Status, self._prepared().status)

    @property
    def diagnosis(self) -> str:
        """For an empty body, a few constraints that conflict; for an unbounded one, what can grow."""
        return self._prepared().diagnosis

    @property
    def dimension(self) -> int | None:
        """The dimension of the affine hull; None for an empty body."""
        return None if self.status == "empty" else self._prepared().dimension

    @property
    def facets(self) -> int | None:
        """The number of inequalities that are not redundant; None for an empty body."""
        return None if self.status == "empty" else self._prepared().facets

    def with_bounds(self, bounds: Mapping[str, tuple[float | None, float | None]]) -> Self:
        """Return a copy with new ``(low, high)`` bounds for the variables named. None opens a side."""
        index = {name: j for j, name in enumerate(self.names)}
        changed = self._stated.copy()
        for name, pair in bounds.items():
            if name not in index:
                raise InputError(f"there is no variable named {name!r}")
            interval = as_intervals(f"the bounds of {name}", pair)
            if interval.ndim != 1 or not interval[0] <= interval[1]:
                raise InputError(f"the bounds of {name} are {pair!r}, but must be a pair with low <= high")
            changed.set_bounds(index[name], *interval)
        return self._restated(changed)

    def with_default_bound(self, bound: float) -> Self:
        """Return a copy in which each infinite bound of a variable is ``-bound`` or `bound`."""
        changed = self._stated.copy()
        changed.apply_default_bound(as_positive("bound", bound))
        return self._restated(changed)

    def with_tolerance(self, tolerance: float) -> Self:
        """Return a copy whose bounds may move by this share to make up for a solver's noise; 0 moves none."""
        polytope = self._wrap(self._stated)
        polytope._tolerance = as_floats("tolerance", tolerance).item()
        return polytope

    def with_objective_fraction(self, fraction: float) -> Self:
        """Return the part where the objective is within `fraction` of its optimum; 1 is the optimal face."""
        changed = self._stated.copy()
        with Job().running() as job:
            changed.restrict_objective(as_floats("fraction", fraction).item(), self._tolerance, job)
        return self._restated(changed)

    def prepare(
        self, *, threads: int | None = None, max_seconds: float | None = None, progress: Progress = None
    ) -> Self:
        """Prepare now, not on first use, and return this polytope. The arguments are as for `Sampler`."""
        self._prepared(Job(threads, max_seconds, progress))
        return self

    def rounded(self) -> Rounded:
        """Return what preparation made of a bounded body, for use with other tools."""
        if self.status in ("empty", "unbounded"):
            raise InputError(f"the body is {self.status}: {self.diagnosis}")
        body = self._prepared()
        with Job().running() as job:
            return Rounded(*body.frame(job))

    def save(self, path: Path) -> None:
        """Write the prepared body to a file that `read` and every command accept."""
        self._prepared().save(path)

    def _restated(self, stated: _core.Polytope) -> Self:
        return self._wrap(stated).with_tolerance(self._tolerance)

    def _prepared(self, job: Job | None = None) -> _core.Body:
        if (body := self._body) is None:
            with (job or Job()).running() as running:
                self._keep(body := _core.Body.prepare(self._stated, self._tolerance, running))
        return body

    def _keep(self, body: _core.Body) -> None:
        self._body = body
        warn_of_caveat(body, stacklevel=5)

    def _source(self) -> _core.BodySource:
        source = _core.BodySource(self._stated, self._tolerance)
        if self._body is None:
            source.on_prepared = self._keep
        else:
            source.prepared = self._body
        return source


def warn_of_caveat(body: _core.Body, stacklevel: int = 4) -> None:
    if body.caveat:
        warnings.warn(body.caveat, RuntimeWarning, stacklevel=stacklevel)


def _body_from(saved: bytes) -> _core.Body:
    with tempfile.NamedTemporaryFile() as file, Job(threads=1, progress=False).running() as job:
        pathlib.Path(file.name).write_bytes(saved)
        return _core.Body.load(file.name, job)


def _reduce_body(body: _core.Body) -> tuple[Callable[[bytes], _core.Body], tuple[bytes]]:
    """A pickle holds what `save` writes, so that other processes need not prepare the body again."""
    with tempfile.NamedTemporaryFile() as file:
        body.save(file.name)
        return _body_from, (pathlib.Path(file.name).read_bytes(),)


copyreg.pickle(_core.Body, _reduce_body)
