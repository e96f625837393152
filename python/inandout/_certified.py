"""Samples with a proved bound on their divergence from the uniform law."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from . import _core
from ._arguments import as_count
from ._drawing import DEFAULT_ROWS, Drawing, Request
from ._errors import InputError
from ._loading import BodyLike
from ._options import CertifyOptions, split_options
from ._reports import Certificate


@dataclass(frozen=True)
class CertifiedPlan:
    """What a `CertifiedSampler` will do. Printing it gives the command line's summary."""

    certificate: Certificate
    device: str
    rows: int
    estimated_seconds: float
    """For `rows` rows; from a count of operations, so good only to a factor of a few."""
    _summary: str = field(repr=False)

    def __str__(self) -> str:
        return self._summary


class CertifiedSampler(Drawing):
    """Draws independent rows by In-and-Out, each with a density at most exp(epsilon) times the uniform one.

    Making one only plans. Look at `plan` before drawing, as a proof costs far more than `sample` does.
    Each batch's report carries the certificate.

    Parameters
    ----------
    body
        A `Polytope`, the path of a file that `read` accepts, a cobrapy model, an `OracleBody` or an
        `Intersection`.
    epsilon
        The bound on the Rényi-infinity divergence.
    failure
        The most that a chain's chance of failing, and so restarting, may be; by default, 0.001.
    talk_schedule
        Cool in the short strides of the original analysis.
    expected_rows
        The rows that the plan's time and the choice of device are for. It is no limit.
    max_seconds
        As for `Sampler`. A batch estimated at over a day is refused unless this allows it.
    seed, device, threads, progress
        As for `Sampler`.
    target, walk, chains
        Only the defaults, and In-and-Out, can be certified.
    """

    _KEEPS_CHAINS = False

    def __init__(
        self,
        body: BodyLike,
        epsilon: float = 0.1,
        *,
        expected_rows: int = DEFAULT_ROWS,
        seed: int | None = None,
        **options: Unpack[CertifyOptions],
    ) -> None:
        settings, target, job = split_options(_core.CertifyOptions, epsilon=epsilon, seed=seed, **options)
        expected_rows = as_count("expected_rows", expected_rows, least=0)
        super().__init__(body, target, job)
        if self._loaded.is_density:
            raise InputError("only the uniform law on a body can be certified, not a Density")
        settings.target, prepared = self._loaded.target, self._loaded.prepare(job)
        with job.running() as running:
            self._core = _core.CertifiedSampler.start(prepared, settings, expected_rows, running)
        fields = self._core.plan()
        fields["certificate"] = Certificate._of(fields["certificate"])
        self._plan = CertifiedPlan(**fields, _summary=self._core.describe())

    @property
    def plan(self) -> CertifiedPlan:
        """The certificate, the device and the estimated time."""
        return self._plan

    def _run(self, sink: _core.Sink, request: Request, job: _core.Job) -> dict[str, Any]:
        # Independent rows are their own ESS.
        return self._core.draw(request.expected_rows, sink, job)
