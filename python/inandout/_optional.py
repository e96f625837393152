"""Imports the packages that only some features need."""

import importlib
from types import ModuleType


def require(module: str, purpose: str) -> ModuleType:
    """Import a module, or say what needs it and how to get it."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        raise ModuleNotFoundError(f"{purpose} needs {package}: pip install {package}", name=package) from None
