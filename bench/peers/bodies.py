"""The bodies of the comparison, as the files that every sampler starts from."""

from collections.abc import Callable
from importlib import resources
from pathlib import Path

import numpy as np

from adapters import Array


def cube(d: int) -> Array:
    return np.column_stack([np.vstack([np.eye(d), -np.eye(d)]), np.ones(2 * d)])


def simplex(d: int) -> Array:
    return np.column_stack([np.vstack([-np.eye(d), np.ones(d)]), np.append(np.zeros(d), 1)])


def birkhoff(n: int) -> Array:
    """Doubly stochastic matrices, by the entries outside their last row and column."""
    k = n - 1
    sums = np.vstack([np.kron(np.eye(k), np.ones(k)), np.kron(np.ones(k), np.eye(k))])
    A = np.vstack([-np.eye(k * k), sums, -np.ones(k * k)])
    return np.column_stack([A, np.concatenate([np.zeros(k * k), np.ones(2 * k), [2 - n]])])


def random_facets(d: int, m: int) -> Array:
    normals = np.random.default_rng(1).standard_normal((m, d))
    return np.column_stack([normals, np.linalg.norm(normals, axis=1)])


GENERATED: dict[str, Callable[[], Array]] = {
    "simplex 3": lambda: simplex(3),
    "simplex 20": lambda: simplex(20),
    "random 10x1000": lambda: random_facets(10, 1000),
    "cube 100": lambda: cube(100),
    "simplex 100": lambda: simplex(100),
    "Birkhoff 10": lambda: birkhoff(10),
}
MODELS = {"e_coli_core": "textbook.xml.gz", "iJO1366": "iJO1366.xml.gz"}
NAMES = [*GENERATED, *MODELS]


def file_of(name: str, folder: Path) -> Path:
    """Rows a | b in a CSV file, or the SBML file that ships with cobrapy."""
    if name in MODELS:
        return Path(str(resources.files("cobra") / "data" / MODELS[name]))
    path = folder / f"{name.replace(' ', '_')}.csv"
    np.savetxt(path, GENERATED[name](), delimiter=",")
    return path
