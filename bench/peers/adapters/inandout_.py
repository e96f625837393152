"""inandout on its defaults. The setting is the device."""

import inandout
from adapters import GPU_CHAINS, Array, Draw


def from_file(path: str) -> inandout.Polytope:
    return inandout.read(path).prepare(threads=1)


def from_rounded(A: Array, b: Array) -> inandout.Polytope:
    return inandout.Polytope(A, b).prepare(threads=1)


def start(body: inandout.Polytope, setting: str) -> Draw:
    chains = None if setting == "cpu" else GPU_CHAINS
    sampler = inandout.Sampler(body, expected_rows=2000, chains=chains, device=setting, threads=1, seed=1)
    chains = sampler.draw(1).report.chains
    return lambda draws, thin: (
        sampler.draw(chains * draws * thin).by_chain()[:, ::thin].astype(float, copy=False)
    )
