"""Feedback weakens the vortices that a cylinder sheds at Reynolds number 100.

A probe two diameters behind it measures the sideways velocity, and a force on the fluid round the
probe opposes that. The script lets the shedding grow, and then goes on twice from that one state:
with the loop open, and with it closed.

usage: cylinder_control.py [--short]
"""

import sys

import numpy as np

import riffle

GAIN, INTERVAL = 2, 0.25
CONFIG = """
[constants]
gamma = 1.4
mu = 0.01
Pr = 0.72
P = 1/(gamma*0.3*0.3)
push = 0

[solver]
system = navier-stokes
order = 3

[solver-time-integrator]
stepping = local
tend = inf

[solver-plugin-source]
rhov = push*exp(-2*((x - 2)*(x - 2) + y*y))
E = (%(rhov)s)*rhov/rho

[soln-bcs-wall]
type = no-slp-adia-wall

[soln-bcs-far]
type = char-riem-inv
rho = 1
u = 1
v = 0
p = P

[soln-ics]
rho = 1
u = 1
v = 0.5*exp(-(x - 1.5)*(x - 1.5) - y*y)
p = P

[reference]
free-stream = far

[soln-plugin-fluidforce-wall]
nsteps = 1

[soln-plugin-sampler]
nsteps = 1
samp-pts = [(2, 0), (4, 0)]
"""


def ring_mesh(around: int = 24, outward: int = 15) -> riffle.Mesh:
    """Curved quadrilaterals, from a diameter of 1 to one of 50."""
    angles = np.linspace(0, 2 * np.pi, 2 * around, endpoint=False)
    places = np.outer(np.geomspace(0.5, 25, 2 * outward + 1), np.exp(1j * angles)).ravel()
    i, j = np.mgrid[: 2 * outward : 2, : 2 * around : 2].reshape(2, -1, 1)
    # Gmsh lists a cell's corners, then the middles of its sides, then its centre.
    di, dj = [0, 2, 2, 0, 1, 2, 1, 0, 1], [0, 0, 2, 2, 0, 1, 2, 1, 1]
    quads = (i + di) * 2 * around + (j + dj) % (2 * around)
    return riffle.Mesh(
        np.column_stack([places.real, places.imag]),
        [
            riffle.Cells("quad", quads),
            riffle.Cells("line", quads[:around, [0, 3, 7]], "wall"),
            riffle.Cells("line", quads[-around:, [1, 2, 5]], "far"),
        ],
    )


def shedding(case: riffle.Case, gain: float, span: float) -> tuple[float, float, float]:
    """Over the last half of a span: the r.m.s. lift, the r.m.s. sway far behind, and the drag."""
    end, samples = case.time + span, []
    for time in case.every(time=INTERVAL):
        near, far = case.monitor("sampler", latest=True)["v"]
        case.constants["push"] = -gain * near
        force = case.monitor("fluidforce-wall", latest=True)
        samples.append([force["Cl"][0], far, force["Cd"][0]])
        if time > end - INTERVAL / 2:
            break
    lift, sway, drag = np.transpose(samples[len(samples) // 2 :])
    return lift.std(), sway.std(), drag.mean()


growth, span = (6, 12) if "--short" in sys.argv else (60, 60)
with riffle.Case(ring_mesh(), CONFIG, adjustable="push", tables=False, history=0) as case:
    case.run(growth)
    start = case.fields()
    free = shedding(case, 0, span)
    case.set_fields(start)
    held = shedding(case, GAIN, span)

print(f"{'':26}  open  closed")
names = "r.m.s. lift coefficient", "r.m.s. v at x = 4", "mean drag coefficient"
for name, before, after in zip(names, free, held, strict=True):
    print(f"{name:26}{before:6.3f}  {after:6.3f}  {after / before - 1:+.0%}")
assert held[0] < free[0] / 2 and held[1] < free[1] / 2 and held[2] < free[2]
