"""Laws to sample other than the uniform one. Each is restricted to the body."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from . import _core
from ._arguments import Numbers, as_floats, as_positive, as_vector
from ._errors import InputError


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A Gaussian in the body's own variables.

    `mean` is the origin by default. Give either `sigma`, one standard deviation for every variable
    (by default 1), or `cov`, a positive definite covariance matrix.
    """

    mean: Numbers | None = None
    sigma: float | None = None
    cov: Numbers | None = None

    def _set_on(self, options: _core.RunOptions) -> None:
        if self.sigma is not None and self.cov is not None:
            raise InputError("a Gaussian takes sigma or cov, not both")
        cov = np.zeros((0, 0)) if self.cov is None else as_floats("cov", self.cov)
        if cov.ndim != 2 or cov.shape[0] != cov.shape[1]:
            raise InputError(f"cov has the shape {cov.shape}, but a covariance is square")
        options.set_gaussian(
            np.zeros(0) if self.mean is None else as_vector("mean", self.mean),
            1.0 if self.sigma is None else as_positive("sigma", self.sigma),
            cov,
        )


@dataclass(frozen=True, eq=False)
class Exponential:
    """The density proportional to ``exp(-slope @ x)``."""

    slope: Numbers

    def _set_on(self, options: _core.RunOptions) -> None:
        options.set_exponential(as_vector("slope", self.slope))


Target: TypeAlias = Gaussian | Exponential
