"""Run by `check` in a plain virtual environment, where only the package and NumPy are installed."""

import sys
import tempfile
from pathlib import Path

# NumPy comes first, so that the system's libstdc++ is already loaded.
import numpy as np

import inandout

package = Path(inandout.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert b"nv_fatbin" in Path(inandout._core.__file__).read_bytes()

simplex = inandout.Polytope(A_eq=np.ones(4), b_eq=1, bounds=(0, None))
np.testing.assert_allclose(inandout.sample(simplex, 20_000, seed=1).values.mean(axis=0), 0.25, atol=0.01)

# libSBML's streams and exceptions exercise the package's own libstdc++.
SBML = """<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level2" level="2" version="1"><model id="m"><listOfReactions>
<reaction id="v"><kineticLaw><listOfParameters>
<parameter id="LOWER_BOUND" value="-1.5"/><parameter id="UPPER_BOUND" value="2.5"/>
</listOfParameters></kineticLaw></reaction>
</listOfReactions></model></sbml>"""
with tempfile.TemporaryDirectory() as folder:
    model = Path(folder, "model.xml")
    model.write_text(SBML)
    assert inandout.read(model).bounds.tolist() == [[-1.5, 2.5]]
    model.write_text(SBML[:200])
    np.testing.assert_raises(inandout.InputError, inandout.read, model)

assert ".pixi/envs/default" not in Path("/proc/self/maps").read_text()
print(f"inandout {inandout.__version__} works on Python {sys.version.split()[0]}")
