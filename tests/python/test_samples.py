import gc
import pickle

import arviz
import numpy as np
import pytest
from matplotlib import pyplot
from support import box

from inandout import InputError, Polytope, sample


@pytest.fixture(scope="module")
def samples():
    body = Polytope(bounds=[(0, 1), (5, 5), (-1, 0), (2, 4)], names=["a", "fixed", "b", "c"])
    yield sample(body, 4003, chains=8, seed=1)
    pyplot.close("all")


def test_numpy_pandas_and_dlpack_share_the_memory(samples):
    assert not samples.values.flags.owndata
    for view in np.asarray(samples), np.from_dlpack(samples), samples.to_pandas().to_numpy(), samples["b"]:
        assert np.shares_memory(view, samples.values)


def test_values_outlive_their_samples():
    values = sample(box(3), 100_000, seed=1).values[::2]
    gc.collect()
    np.testing.assert_array_equal(values, sample(box(3), 100_000, seed=1).values[::2])


def test_pandas_has_the_names_and_the_report(samples):
    frame = samples.to_pandas()
    assert list(frame.columns) == ["a", "fixed", "b", "c"]
    assert frame.attrs["report"]["seed"] == 1


def test_arviz_has_each_row_in_its_chain(samples):
    data = samples.to_arviz()
    assert dict(data.posterior.sizes) == {"chain": 8, "draw": 500}
    np.testing.assert_array_equal(data.posterior["b"].sel(chain=3), samples["b"][3:4000:8])
    ess = arviz.ess(data, var_names=["a", "b", "c"])
    assert min(float(ess[name]) for name in "abc") > 2000


def test_arviz_takes_any_names_and_keeps_them():
    names = ["kg/day", "kg_day", "chain", "draw", "sample"]
    samples = sample(Polytope(bounds=[(j, j + 1) for j in range(5)], names=names), 2000, seed=1)
    data = samples.to_arviz()
    assert list(data.posterior.data_vars) == ["kg_day_", "kg_day", "chain_", "draw_", "sample_"]
    assert [variable.attrs["long_name"] for variable in data.posterior.data_vars.values()] == names
    np.testing.assert_allclose(arviz.summary(data)["mean"].astype(float), np.arange(5) + 0.5, atol=0.05)


def test_rows_start_on_a_cache_line_as_jax_needs_to_share_them():
    assert [sample(box(3), n, seed=1).values.ctypes.data % 64 for n in (1, 30, 100_000)] == [0, 0, 0]


def test_fewer_rows_than_chains_give_one_draw_each():
    assert sample(box(2), 3, chains=16, seed=1).by_chain().shape == (3, 1, 2)


def test_samples_can_be_pickled(samples):
    copy = pickle.loads(pickle.dumps(samples))
    np.testing.assert_array_equal(copy.values, samples.values)
    assert copy.report == samples.report


def test_pairs_skip_fixed_variables_and_plot_the_rows(samples):
    panels = samples.plot().axes
    assert [panel.get_xlabel() for panel in panels[-3:]] == ["a", "b", "c"]
    np.testing.assert_array_equal(panels[-2].collections[0].get_offsets()[:50], samples.values[:50, [2, 3]])


def test_marginals_take_names_and_numbers(samples):
    figure = samples.plot_marginals(["c", 1])
    figure.canvas.draw()
    assert [panel.get_xlabel() for panel in figure.axes] == ["c", "fixed"]


def test_a_trace_follows_one_chain(samples):
    draws, values = samples.plot_traces("b").axes[0].lines[1].get_data()
    np.testing.assert_array_equal(values, samples["b"][1::8][draws])


def test_an_unknown_variable_is_named(samples):
    with pytest.raises(InputError, match="no variable 'z'"):
        samples.plot(["a", "z"])
    with pytest.raises(KeyError, match="'z'"):
        samples["z"]
