"""Turns files and models into polytopes."""

import os
import sys
from typing import TYPE_CHECKING, TypeAlias, Union

from . import _core
from ._arguments import Path
from ._cobra_model import polytope_of
from ._errors import InputError
from ._optional import require
from ._polytope import Polytope

if TYPE_CHECKING:
    import cobra

PolytopeLike: TypeAlias = Union[Polytope, Path, "cobra.Model"]


def read(path: Path, *, relax_integers: bool = False) -> Polytope:
    """Read a polytope or model.

    The file may be .ine, SBML, COBRA JSON, MPS, LP or CSV, plain or gzipped, or a body written by
    `Polytope.save`. MATLAB models (.mat) load through cobrapy. Integer variables are refused, unless
    `relax_integers` makes them continuous.
    """
    if os.fspath(path).lower().endswith(".mat"):
        return polytope_of(_read_matlab(os.fspath(path)))
    if _core.Body.is_saved(path):
        return Polytope._wrap(_core.Body.load(path))
    return Polytope._wrap(_core.read_polytope(path, bool(relax_integers)))


def _read_matlab(path: str) -> "cobra.Model":
    for package in ("cobra", "scipy"):
        require(package, "reading a .mat model")
    from cobra.io import load_matlab_model

    try:
        return load_matlab_model(path)
    except Exception as error:  # SciPy and cobrapy raise a dozen kinds on a damaged file
        raise InputError(f"{path}: {error}") from error


def as_polytope(body: PolytopeLike) -> Polytope:
    if isinstance(body, Polytope):
        return body
    if isinstance(body, str | os.PathLike):
        return read(body)
    if "cobra" in sys.modules and isinstance(body, sys.modules["cobra"].Model):
        return polytope_of(body)
    raise TypeError(f"the body must be a Polytope, a path or a cobra.Model, not {type(body).__name__}")
