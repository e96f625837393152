"""cobrapy's own samplers, which take only models. The setting is the sampler."""

from typing import Any

from cobra.sampling import ACHRSampler, OptGPSampler

from adapters import Array, Draw, read_model

from_file = read_model


def start(model: Any, setting: str) -> Draw:
    sampler = OptGPSampler(model, processes=1, seed=1) if setting == "optgp" else ACHRSampler(model, seed=1)

    def draw(draws: int, thin: int) -> Array:
        sampler.thinning = thin
        rows: Array = sampler.sample(draws).to_numpy()
        return rows[None]

    return draw
