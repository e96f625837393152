"""Samples and volumes of convex bodies, on a GPU or a CPU.

>>> import inandout
>>> triangle = inandout.Polytope([[1, 1]], [1], bounds=(0, None))
>>> inandout.sample(triangle, 1000, seed=1).values.shape
(1000, 2)
"""

from . import _core, cobra
from ._bench import bench
from ._certified import CertifiedPlan, CertifiedSampler
from ._device_samples import DeviceSamples
from ._errors import Error, InputError, NotConverged
from ._oracles import Density, Intersection, NormBall, OracleBody
from ._polytope import Polytope, Rounded
from ._read import read
from ._reports import Certificate, Phase, RunReport, SampleReport, Seconds
from ._sampler import Sampler, sample, sample_to_file
from ._samples import Samples
from ._targets import Exponential, Gaussian
from ._volume import VolumeEstimate, volume, volumes

__version__: str = _core.version
__all__ = [
    "Certificate",
    "CertifiedPlan",
    "CertifiedSampler",
    "Density",
    "DeviceSamples",
    "Error",
    "Exponential",
    "Gaussian",
    "InputError",
    "Intersection",
    "NormBall",
    "NotConverged",
    "OracleBody",
    "Phase",
    "Polytope",
    "Rounded",
    "RunReport",
    "SampleReport",
    "Sampler",
    "Samples",
    "Seconds",
    "VolumeEstimate",
    "__version__",
    "bench",
    "cobra",
    "read",
    "sample",
    "sample_to_file",
    "volume",
    "volumes",
]
