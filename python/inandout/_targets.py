"""Laws to sample other than the uniform one. Each is restricted to the body."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from . import _core
from ._arguments import Numbers, as_positive
from ._errors import InputError
from ._labels import Variables


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A Gaussian in the body's own variables.

    `mean` is the origin by default. Give either `sigma`, one standard deviation for every variable
    (by default 1), or `cov`, a positive definite covariance matrix. Labels are matched by name.
    """

    mean: Numbers | None = None
    sigma: float | None = None
    cov: Numbers | None = None

    def _on(self, variables: Variables) -> _core.Target:
        if self.sigma is not None and self.cov is not None:
            raise InputError("a Gaussian takes sigma or cov, not both")
        return _core.Target.gaussian(
            np.zeros(0) if self.mean is None else variables.vector("mean", self.mean),
            1.0 if self.sigma is None else as_positive("sigma", self.sigma),
            np.zeros((0, 0)) if self.cov is None else variables.square("cov", self.cov),
        )


@dataclass(frozen=True, eq=False)
class Exponential:
    """The density proportional to ``exp(-slope @ x)``."""

    slope: Numbers

    def _on(self, variables: Variables) -> _core.Target:
        return _core.Target.exponential(variables.vector("slope", self.slope))


Target: TypeAlias = Gaussian | Exponential
