"""Samples with a proved bound on their divergence from the uniform law."""

from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._arguments import as_count, as_positive
from ._drawing import DEFAULT_ROWS, Drawing, Request
from ._errors import InputError
from ._job import Job, Progress, Running
from ._loading import BodyLike
from ._options import set_run_options
from ._reports import Certificate, Phase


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
        The most that a chain's chance of failing, and so restarting, may be.
    talk_schedule
        Cool in the short strides of the original analysis.
    expected_rows
        The rows that the plan's time and the choice of device are for. It is no limit.
    max_seconds
        As for `Sampler`. A batch estimated at over a day is refused unless this allows it.
    seed, device, threads, progress
        As for `Sampler`.
    """

    _KEEPS_CHAINS = False

    def __init__(
        self,
        body: BodyLike,
        epsilon: float = 0.1,
        *,
        failure: float = 1e-3,
        talk_schedule: bool = False,
        expected_rows: int = DEFAULT_ROWS,
        seed: int | None = None,
        device: str = "auto",
        threads: int | None = None,
        max_seconds: float | None = None,
        progress: Progress = None,
    ) -> None:
        options = _core.CertifyOptions()
        set_run_options(options, None, "auto", None, seed, device)
        options.epsilon = as_positive("epsilon", epsilon)
        options.failure = as_positive("failure", failure)
        options.talk_schedule = bool(talk_schedule)
        expected_rows = as_count("expected_rows", expected_rows, least=0)

        super().__init__(body, Job(threads, max_seconds, progress))
        if self._loaded.is_density:
            raise InputError("only the uniform law on a body can be certified, not a Density")
        with self._job.running() as job:
            self._core = _core.CertifiedSampler.start(self._loaded.body, options, expected_rows, *job)
        fields, device, rows, seconds, summary = self._core.plan()
        fields["phases"] = tuple(Phase(**phase) for phase in fields["phases"])
        self._plan = CertifiedPlan(Certificate(**fields), device, rows, seconds, summary)

    @property
    def plan(self) -> CertifiedPlan:
        """The certificate, the device and the estimated time."""
        return self._plan

    def _run(self, sink: _core.Sink, request: Request, job: Running) -> dict[str, Any]:
        # Independent rows are their own ESS.
        return self._core.draw(request.expected_rows, sink, *job) | {"certificate": self._plan.certificate}
