"""A gas at rest in a closed box of quadrilaterals and triangles, to which a source adds mass."""

from typing import Any

import numpy as np

import riffle


def mesh() -> riffle.Mesh:
    """From (0, 0) to (4, 2), so its area is 8."""
    index = np.arange(15).reshape(5, 3)
    corners = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    squares = np.stack(corners, axis=-1).reshape(-1, 4)
    rim = np.concatenate([index[:-1, 0], index[-1, :-1], index[:0:-1, -1], index[0, :0:-1]])
    cells = [
        riffle.Cells("quad", squares[:6]),
        riffle.Cells("tri", squares[6:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)),
        riffle.Cells("line", np.column_stack([rim, np.roll(rim, -1)]), "wall"),
    ]
    return riffle.Mesh(np.argwhere(index >= 0), cells)


def config(**time: object) -> dict[str, dict[str, object]]:
    return {
        "constants": {"gamma": 1.4, "rate": 0},
        "solver": {"system": "euler", "order": 2},
        "solver-time-integrator": {"scheme": "rk4", "dt": 0.01, "tend": 0.1, **time},
        "solver-plugin-source": {"rho": "rate"},
        "soln-bcs-wall": {"type": "slp-adia-wall"},
        "soln-ics": {"rho": "1 + x/4 + y*y/8", "u": 0, "v": 0, "p": 1},
        "soln-plugin-integrate": {"nsteps": 1, "file": "totals", "int-mass": "rho"},
    }


def case(settings: Any = None, **options: Any) -> riffle.Case:
    return riffle.Case(mesh(), settings or config(), adjustable="rate", tables=False, **options)


def density(coordinates: Any) -> Any:
    return 1 + coordinates[:, 0] / 4 + coordinates[:, 1] ** 2 / 8


MASS = 8 + 4 + 4 / 3
