"""The library's errors, with the command line's messages."""


class Error(Exception):
    """The base of inandout's errors; itself a fault of the machine, such as a full disk."""

    __module__ = "inandout"


class InputError(Error, ValueError):
    """A file, body or option that cannot be used. The message names the cause and the place."""

    __module__ = "inandout"


class NotConverged(Error, RuntimeError):
    """The work did not converge within its limit, so there is no result."""

    __module__ = "inandout"
