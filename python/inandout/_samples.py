"""A batch of rows, and its ways into other libraries."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InputError
from ._optional import require
from ._reports import SampleReport

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

Variables = Sequence[str | int] | str | None


def _arviz_names(names: Sequence[str]) -> list[str]:
    reserved = {"chain", "draw", "sample", "", ".", ".."}
    stated, keys = set(names), {}
    for j, name in enumerate(names):
        key = name.replace("/", "_")
        while key in reserved or key in keys or (key != name and key in stated):
            key += "_"
        keys[key] = j
    return list(keys)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """Rows in the body's own variables. Row i comes from chain ``i % report.chains``.

    NumPy, PyTorch and JAX take it through DLPack without a copy: ``torch.from_dlpack(samples)``. JAX
    converts float64 to float32, and so copies, unless its ``jax_enable_x64`` is set.
    """

    values: NDArray[np.floating]
    """Of shape (rows, variables)."""
    names: tuple[str, ...]
    report: SampleReport

    def __repr__(self) -> str:
        report = self.report
        return (
            f"<Samples: {report.rows} rows of {len(self.names)} variables, ESS {report.ess:.0f}, "
            f"R-hat {report.rhat:.3f}; {report.walk} on {report.device}, seed {report.seed}>"
        )

    def __len__(self) -> int:
        return self.report.rows

    def __getitem__(self, name: str) -> NDArray[np.floating]:
        """The column of one variable."""
        if name not in self.names:
            raise KeyError(f"there is no variable named {name!r}; for rows, index .values")
        return self.values[:, self.names.index(name)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __dlpack__(self, **options: Any) -> Any:
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.values.__dlpack_device__()

    def by_chain(self) -> NDArray[np.floating]:
        """A view of shape (chains, draws, variables), without the last rows if only some chains have one."""
        chains = min(self.report.chains, max(len(self), 1))
        draws = len(self) // chains
        return self.values[: draws * chains].reshape(draws, chains, len(self.names)).swapaxes(0, 1)

    def to_pandas(self) -> "pandas.DataFrame":
        """A DataFrame on the same memory, with named columns and the report in ``attrs["report"]``."""
        frame = require("pandas", "to_pandas").DataFrame(self.values, columns=list(self.names), copy=False)
        frame.attrs["report"] = dataclasses.asdict(self.report)
        return frame

    def to_arviz(self) -> Any:
        """The rows of `by_chain` as ArviZ's posterior group, with a variable for each of ours.

        A name that ArviZ cannot hold has _ for each /, and _ added until it is free. Each variable's own
        name is in its ``attrs["long_name"]``.
        """
        arviz = require("arviz", "to_arviz")
        xarray = require("xarray", "to_arviz")
        chains = self.by_chain()
        # Built directly, as ArviZ's converters take many short chains for a transposed array.
        posterior = xarray.Dataset(
            {
                key: (("chain", "draw"), chains[..., j], {"long_name": self.names[j]})
                for j, key in enumerate(_arviz_names(self.names))
            },
            coords={"chain": np.arange(chains.shape[0]), "draw": np.arange(chains.shape[1])},
            attrs={"inference_library": "inandout", "sample_dims": ["chain", "draw"]},
        )
        if arviz.__version__.startswith("0."):
            return arviz.InferenceData(posterior=posterior)
        return xarray.DataTree.from_dict({"posterior": posterior})

    def plot(self, variables: Variables = None) -> "Figure":
        """Plot marginals and pairs, of the variables named or numbered, or of the first four that vary."""
        from ._plots import plot_pairs

        columns = self._columns(variables, 4)
        return plot_pairs(self.values[:, columns], [self.names[j] for j in columns])

    def plot_marginals(self, variables: Variables = None) -> "Figure":
        """Plot a histogram of each variable named or numbered, or of the first twelve that vary."""
        from ._plots import plot_marginals

        columns = self._columns(variables, 12)
        return plot_marginals(self.values[:, columns], [self.names[j] for j in columns])

    def plot_traces(self, variables: Variables = None) -> "Figure":
        """Plot a few chains over time, against the spread of all. The variables are as for `plot`."""
        from ._plots import plot_traces

        columns = self._columns(variables, 4)
        return plot_traces(self.by_chain()[..., columns], [self.names[j] for j in columns])

    def _columns(self, variables: Variables, default_count: int) -> list[int]:
        if len(self) == 0:
            raise InputError("there are no rows to plot")
        if variables is None:
            varying = np.flatnonzero(np.ptp(self.values[:1000], axis=0) > 0).tolist()
            return (varying or list(range(len(self.names))))[:default_count]
        index: dict[str | int, int] = {key: j for j, name in enumerate(self.names) for key in (name, j)}
        chosen = [variables] if isinstance(variables, str) else list(variables)
        if not chosen:
            raise InputError("there are no variables to plot")
        for variable in chosen:
            if variable not in index:
                raise InputError(f"there is no variable {variable!r}")
        return [index[variable] for variable in chosen]
