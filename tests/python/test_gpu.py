"""Rows that stay on a GPU, read as a DLPack consumer would read them, and a GPU that is lost."""

import ctypes
import os
import warnings

import numpy as np
import pytest

import inandout

CUDA = 2
DEVICE_TO_HOST = 2


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("dimensions", ctypes.c_int32),
        ("kind_and_bits", ctypes.c_uint8 * 2),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
    )


def gpu_sampler():
    rectangle = inandout.Polytope(bounds=[(0, 1), (2, 4)])
    try:
        return inandout.Sampler(rectangle, device="cuda", chains=128, seed=1)
    except inandout.InputError as error:
        pytest.skip(str(error))


def copy_to_host(capsule):
    unwrap = ctypes.PYFUNCTYPE(ctypes.POINTER(Tensor), ctypes.py_object, ctypes.c_char_p)
    tensor = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor").contents
    assert (tensor.device[:], tensor.kind_and_bits[:]) == ([CUDA, 0], [2, 64])
    rows = np.empty(tensor.shape[: tensor.dimensions])
    runtime = ctypes.CDLL(None)
    if not hasattr(runtime, "cudaMemcpy"):
        runtime = ctypes.CDLL(
            os.path.join(os.environ.get("CONDA_PREFIX", "/usr/local/cuda"), "lib/libcudart.so")
        )
    pointers = ctypes.c_void_p(rows.ctypes.data), ctypes.c_void_p(tensor.data)
    assert runtime.cudaMemcpy(*pointers, ctypes.c_size_t(rows.nbytes), DEVICE_TO_HOST) == 0
    return rows


def test_rows_on_the_gpu_are_those_drawn_to_the_host_and_outlive_their_sampler():
    rows = gpu_sampler().draw_on_device(1001)
    assert rows.__dlpack_device__() == (CUDA, 0)
    capsule = rows.__dlpack__(stream=1)
    del rows
    expected = gpu_sampler().draw(1001).values
    np.testing.assert_array_equal(copy_to_host(capsule), expected)
    np.testing.assert_allclose(expected.mean(axis=0), [0.5, 3], atol=0.1)


def test_rows_on_the_gpu_are_copied_there_or_to_the_host():
    rows = gpu_sampler().draw_on_device(300)
    expected = copy_to_host(rows.__dlpack__())
    np.testing.assert_array_equal(np.from_dlpack(rows, device="cpu"), expected)
    with pytest.raises(BufferError):
        np.from_dlpack(rows, device="cpu", copy=False)
    capsule = rows.__dlpack__(copy=True)
    del rows
    np.testing.assert_array_equal(copy_to_host(capsule), expected)


def test_auto_warns_of_a_gpu_that_it_passes_over(monkeypatch):
    if "simulated" not in gpu_sampler().draw(128).report.device:
        pytest.skip("only a simulator can plant the fault")
    monkeypatch.setenv("GPUSIM_FAULT", "old-driver")
    square = inandout.Polytope(bounds=[(0, 1), (0, 1)])
    with pytest.warns(RuntimeWarning, match="update the driver"):
        assert inandout.Sampler(square, expected_rows=10**12).draw(100).report.device.startswith("cpu")
    with warnings.catch_warnings(action="error"), pytest.raises(RuntimeWarning):
        inandout.Sampler(square, expected_rows=10**12).draw(100)


def test_a_lost_gpu_raises_and_the_cpu_goes_on(monkeypatch):
    sampler = gpu_sampler()
    if "simulated" not in sampler.draw(128).report.device:
        pytest.skip("only a simulator can plant the fault")
    rows = sampler.draw_on_device(128)
    monkeypatch.setenv("GPUSIM_FAULT", "lost")
    monkeypatch.setenv("GPUSIM_LAUNCHES", "0")
    with pytest.raises(inandout.Error, match="the GPU is lost"):
        sampler.draw(128)
    del sampler, rows
    square = inandout.Polytope(bounds=[(0, 1), (0, 1)])
    assert inandout.sample(square, 100, device="cpu", seed=1).values.shape == (100, 2)
