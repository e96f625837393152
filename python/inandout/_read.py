"""Turns files and models into polytopes."""

import os
import sys
import warnings
from typing import TYPE_CHECKING, TypeAlias, Union

from . import _core
from ._arguments import Path
from ._cobra_model import polytope_of
from ._job import Job
from ._polytope import Polytope

if TYPE_CHECKING:
    import cobra

PolytopeLike: TypeAlias = Union[Polytope, Path, "cobra.Model"]


def read(path: Path, *, relax_integers: bool = False) -> Polytope:
    """Read a polytope or model.

    The file may be .ine, LattE, SBML, COBRA JSON, .mat, .npz, MPS, LP, CSV or a body written by
    `Polytope.save`, plain or packed. Integer variables are refused, unless `relax_integers` makes them
    continuous.
    """
    return _read(path, relax_integers, Job())


def _read(path: Path, relax_integers: bool, job: Job) -> Polytope:
    with job.running() as running:
        if _core.Body.is_saved(path):
            return Polytope._wrap(_core.Body.load(path, running))
        stated = _core.read_polytope(path, bool(relax_integers), running)
    for note in stated.notes():
        warnings.warn(note, RuntimeWarning, stacklevel=3)
    return Polytope._wrap(stated)


def as_polytope(body: PolytopeLike, job: Job | None = None) -> Polytope:
    if isinstance(body, Polytope):
        return body
    if isinstance(body, str | os.PathLike):
        return _read(body, False, job or Job())
    if "cobra" in sys.modules and isinstance(body, sys.modules["cobra"].Model):
        return polytope_of(body)
    raise TypeError(f"the body must be a Polytope, a path or a cobra.Model, not {type(body).__name__}")
