"""Lets a forked child, as in a process pool, have threads of its own."""

import os
import warnings

from . import _core


class _Threads:
    dismissed = True
    """Before the last fork."""
    lost = False

    @classmethod
    def before_fork(cls) -> None:
        cls.dismissed = _core.dismiss_threads()

    @classmethod
    def after_fork(cls) -> None:
        cls.lost |= not cls.dismissed


os.register_at_fork(before=_Threads.before_fork, after_in_child=_Threads.after_fork)


def warn_of_lost_threads() -> None:
    if _Threads.lost:
        warnings.warn(
            "this process was forked while another thread held inandout's workers, so it runs on one core: "
            'pass threads=1, or start processes with "spawn" or "forkserver"',
            RuntimeWarning,
            stacklevel=1,
        )
