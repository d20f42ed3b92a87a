#!/usr/bin/env python3
"""The order of accuracy on each element type, by a manufactured Navier-Stokes solution."""

import argparse
import re
from pathlib import Path

import numpy as np
import study
from matplotlib.figure import Figure

# Each shape's name, and the cells along a side of its meshes.
SHAPES = {
    "tri": ("Triangles", (8, 16, 32)),
    "quad": ("Quadrilaterals", (8, 16, 32)),
    "tet": ("Tetrahedra", (6, 9, 12)),
    "pri": ("Prisms", (6, 9, 12)),
    "pyr": ("Pyramids", (4, 6, 9)),
    "hex": ("Hexahedra", (6, 9, 12)),
}
CONFIG = study.SOURCE / "validation/manufactured.ini"
END = 0.5
SHORTFALL = 0.5  # p + 1/2 is all that theory promises on a general mesh


def measure(workshop: study.Workshop, shape: str, order: int, cells: int, distortion: str) -> float:
    changes: study.Changes = {"solver": {"order": order}}
    if shape in ("tri", "quad"):
        changes |= {"constants": {"dims": 2, "W": 0}, "DEFAULT": {"place": "(x + y)"}}
    workshop.call("bench/boxmesh", *distortion.split(), "--seed=1", shape, cells, "box.msh")
    workshop.configure(CONFIG, changes)
    report = workshop.call("riffle", "check", "box.msh", "case.ini", quiet=True)
    steps = int(END / (0.8 * float(re.findall(r"stable up to about (\S+),", report)[0]))) + 1

    changes[study.TIME] = {"dt": END / steps, "tend": END}
    changes["soln-plugin-integrate"] = {"nsteps": steps}
    changes["soln-plugin-writer"] = {"dt-out": END, "basename": "state-{n}"}
    workshop.configure(CONFIG, changes)
    workshop.call("riffle", "run", "box.msh", "case.ini", quiet=True)

    table = workshop.folder / "error.csv"
    error = np.sqrt(study.read_table(table)["int-error"][-1])
    table.unlink()
    return error


def run(workshop: study.Workshop, options: argparse.Namespace) -> None:
    for shape in options.shapes.split(","):
        if shape not in SHAPES:
            raise ValueError(f"there is no shape '{shape}'")
        table = workshop.folder / f"{shape}.csv"
        table.unlink(missing_ok=True)  # or a failed run would pass on it
        rows = ["order,cells,error"]
        for order in range(1, options.order + 1):
            for cells in SHAPES[shape][1]:
                error = measure(workshop, shape, order, cells, options.distortion)
                rows.append(f"{order},{cells},{error:.6e}")
                print(shape, rows[-1], flush=True)
        table.write_text("\n".join(rows) + "\n")


def plot(folder: Path, picture: Path) -> bool:
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    good = True
    for i, (shape, (name, sizes)) in enumerate(SHAPES.items()):
        table = study.read_table(folder / f"{shape}.csv")
        axes = figure.add_subplot(2, 3, i + 1)
        rates = []
        for order in np.unique(table["order"]):
            cells, error = (table[key][table["order"] == order] for key in ("cells", "error"))
            rates.append(np.log(error[-2] / error[-1]) / np.log(cells[-1] / cells[-2]))
            good &= bool(rates[-1] >= order + 1 - SHORTFALL)
            axes.loglog(cells, error, "o-", label=f"p = {order:g}: {rates[-1]:.2f}")
            axes.loglog(cells, error[-1] * (cells[-1] / cells) ** (order + 1), "k:", linewidth=1)
        axes.set(title=name, xlabel="Cells a side", ylabel="" if i % 3 else "R.m.s. error")
        axes.set(ylim=(1e-10, 1e-1))
        axes.set_xticks(sizes, map(str, sizes))
        axes.set_xticks([], minor=True)
        axes.legend(loc="lower left", fontsize="small")
        print(f"{name:16}", *(f"{rate:5.2f}" for rate in rates))
    figure.savefig(picture, dpi=110)
    return good


if __name__ == "__main__":
    study.main(
        __doc__,
        run,
        plot,
        {
            "shapes": (",".join(SHAPES), "which to run"),
            "order": (4, "the highest"),
            "distortion": ("--warp=0.1", "options for bench/boxmesh"),
        },
    )
