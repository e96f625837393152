"""Who takes part, where each is installed, and the settings tried for each."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Peer:
    name: str
    adapter: str
    environment: str
    """One of those in pixi.toml."""
    packages: tuple[str, ...]
    """What pip adds to it."""
    settings: tuple[str, ...]
    file_endings: tuple[str, ...] = ("",)
    """From a file, its best setting is tried with each of these endings."""
    on_gpu: bool = False
    takes_rows: bool = True
    """Whether it can sample A x <= b, and not only a model."""
    takes_files: bool = True

    @property
    def prefix(self) -> Path:
        return ROOT / ".pixi" / "envs" / self.environment

    def install(self) -> bool:
        """Return whether that worked."""
        if not self.packages:
            return True
        pixi = subprocess.check_output([ROOT / "tools" / "find-pixi"], text=True).strip()
        create = [pixi, "install", "-qq", "--manifest-path", str(ROOT / "pixi.toml"), "-e", self.environment]
        # dingo's sparseqr compiles against the environment's SuiteSparse.
        paths = [f"CPATH={self.prefix}/include/suitesparse", f"LIBRARY_PATH={self.prefix}/lib"]
        pip = ["env", *paths, f"{self.prefix}/bin/python", "-m", "pip", "install", "-qq", *self.packages]
        return all(subprocess.run(command).returncode == 0 for command in (create, pip))


OURS = "inandout"

PEERS = (
    Peer(OURS, "inandout_", "python", (), ("cpu",)),
    Peer(
        "hopsy",
        "hopsy_",
        "peers",
        ("hopsy", "cobra"),
        ("coordinate", "billiard 0.5", "billiard 1", "hit-and-run"),
        file_endings=("", ", rounded"),
    ),
    Peer("dingo", "dingo_", "dingo", ("dingo-walk", "numpy<2"), ("multiphase",)),
    Peer(
        "PolytopeWalk",
        "polytopewalk_",
        "peers",
        ("polytopewalk", "cobra"),
        ("hit-and-run 0.5", "dikin 1.2"),
    ),
    Peer("BoTorch", "botorch_", "peers", ("botorch", "cobra"), ("hit-and-run",)),
    Peer("cobrapy", "cobra_", "peers", ("cobra",), ("optgp", "achr"), takes_rows=False),
    Peer(f"{OURS}, GPU", "inandout_", "python", (), ("cuda",), on_gpu=True),
    Peer(
        "PyTorch, GPU", "torch_", "torch-gpu", ("torch", "numpy"), ("cuda",), on_gpu=True, takes_files=False
    ),
)


def has_gpu() -> bool:
    return (
        bool(shutil.which("nvidia-smi"))
        and subprocess.run(["nvidia-smi"], capture_output=True).returncode == 0
    )
