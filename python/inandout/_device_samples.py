"""A batch of rows that stays where it was drawn."""

from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._reports import SampleReport

HOST = (1, 0)
"""As DLPack numbers devices."""


@dataclass(frozen=True, eq=False)
class DeviceSamples:
    """Rows of float64 in the memory of the GPU that drew them, or of the host where the CPU did.

    They pass through DLPack without a copy, as in ``torch.from_dlpack(samples)``, ``cupy.from_dlpack`` or
    ``jax.numpy.from_dlpack``, and live for as long as anything refers to them.
    """

    _array: Any = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    report: SampleReport

    @property
    def shape(self) -> tuple[int, int]:
        """Rows by variables."""
        return self.report.rows, len(self.names)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, index = self._array.__dlpack_device__()
        return kind, index

    def __dlpack__(
        self,
        *,
        stream: object = None,  # the rows are complete, so no stream has to wait for them
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        moves = dl_device not in (None, self.__dlpack_device__())
        if moves and dl_device != HOST:
            raise BufferError("these rows can stay where they lie, or be copied to the host")
        if moves and copy is False:
            raise BufferError("these rows cannot reach the host without a copy")
        array = _core.copy_rows(self._array, moves) if copy or moves else self._array
        return array.__dlpack__(**({"max_version": max_version} if max_version else {}))
