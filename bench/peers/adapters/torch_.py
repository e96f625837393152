"""Hit-and-run on a batch of chains, as one would write it in PyTorch. The setting is the device."""

import torch

from adapters import GPU_CHAINS, Array, Draw


def from_rounded(A: Array, b: Array) -> tuple[Array, Array]:
    return A, b


def start(problem: tuple[Array, Array], setting: str) -> Draw:
    torch.manual_seed(1)
    A, b = (torch.tensor(array, dtype=torch.float32, device=setting) for array in problem)
    x = torch.zeros(GPU_CHAINS, A.shape[1], device=setting)

    def draw(draws: int, thin: int) -> Array:
        kept = torch.empty(draws, *x.shape, device=setting)
        for row in kept:
            slack = b - x @ A.T
            for _ in range(thin):
                direction = torch.randn_like(x)
                speed = direction @ A.T
                backward, forward = (speed / slack.clamp(min=1e-12)).aminmax(dim=1, keepdim=True)
                step = torch.lerp(1 / backward, 1 / forward, torch.rand_like(forward))
                x.addcmul_(step, direction)
                slack.addcmul_(step, speed, value=-1)
            row.copy_(x)
        rows: Array = kept.double().cpu().numpy()
        return rows.swapaxes(0, 1)

    return draw
