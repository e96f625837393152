"""Progress, Ctrl-C and the GIL. Each run here would take days, and ends only when it is stopped."""

import io
import signal
import sys
import threading

import pytest
from support import box

import inandout
from inandout._job import Job, ProgressLine

ENDLESS = {"thin": 10**12, "seed": 1, "max_seconds": 120}


class Enough(Exception):
    pass


@pytest.fixture
def threads_never_preempted():
    """Another thread then runs only while this one has released the GIL."""
    interval = sys.getswitchinterval()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)
    signal.signal(signal.SIGINT, handler)


@pytest.mark.usefixtures("threads_never_preempted")
def test_ctrl_c_from_a_thread_that_runs_meanwhile_stops_the_call():
    sampler = inandout.Sampler(box(5), progress=False, **ENDLESS)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sampler.draw(100)
    with pytest.raises(inandout.Error, match="cut short"):
        sampler.draw(1)


def test_a_progress_function_hears_the_stage_and_can_stop_the_run(tmp_path):
    def stop(stage, share):
        if stage == "sampling":
            raise Enough(share)

    with pytest.raises(Enough) as raised:
        inandout.sample_to_file(box(5), tmp_path / "rows.csv", 100, progress=stop, **ENDLESS)
    assert 0 <= raised.value.args[0] < 1
    assert list(tmp_path.iterdir()) == []


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(
    ("stream", "progress", "shown"),
    [
        (Terminal, None, True),
        (Notebook, None, True),
        (io.StringIO, None, False),
        (io.StringIO, True, True),
        (Terminal, False, False),
    ],
)
def test_the_progress_line_is_drawn_for_people_and_then_erased(monkeypatch, stream, progress, shown):
    stderr = stream()
    monkeypatch.setattr("sys.stderr", stderr)
    monkeypatch.setattr(ProgressLine, "QUIET_SECONDS", 0)
    with Job(progress=progress).running() as job:
        report = job.progress or (lambda stage, share: None)
        report("sampling", 0.5)
    if shown:
        _, line, erased, rest = stderr.getvalue().split("\r")
        assert line.startswith(f"sampling [{'#' * 15}{'-' * 15}]  50%")
        assert (erased, rest) == (" " * len(line), "")
    else:
        assert stderr.getvalue() == ""
