"""Equations of your own, from the folder beside this file: a sound wave in a periodic square."""

import tempfile
from pathlib import Path

import numpy as np

import riffle

mesh = riffle.SAMPLES / "euler-vortex/euler-vortex.msh"  # from -10 to 10
c, k = 2, 2 * np.pi / 20
config = {
    "constants": {"c": c},
    "solver": {"system": Path(__file__).resolve().parent / "acoustics", "order": 3},
    "solver-time-integrator": {"dt": 0.02, "tend": 3},
    "soln-ics": {"p": 0, "u": 0, "v": 0},
    "soln-plugin-integrate": {"nsteps": 10, "int-e": "p*p/(c*c) + u*u + v*v"},
}

with tempfile.TemporaryDirectory() as folder, riffle.Case(mesh, config, tables=False) as case:
    x, y = case.coordinates.T
    case.set_fields({"p": np.cos(k * x) * np.cos(k * y)})
    case.run()
    energy = case.monitor("integrate")["int-e"]
    case.write(Path(folder, "sound.pyfrs"))
    result = riffle.Result(mesh, Path(folder, "sound.pyfrs"))
    pressure = result.fields()["p"]

x, y = result.coordinates.T
exact = np.cos(k * x) * np.cos(k * y) * np.cos(np.sqrt(2) * k * c * result.time)
error, loss = np.abs(pressure - exact).max(), 1 - energy[-1] / energy[0]
print(f"t = {result.time:g}: largest error {error:.1e}, share of the energy lost {loss:.1e}")
assert error < 1e-5 and 0 <= loss < 1e-8
