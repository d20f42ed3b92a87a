#!/usr/bin/env python3
"""Draws a 2D flow, or a slice of a 3D one, from the output of `riffle export --divisions`.

example:
  riffle export volume cylinder.msh cylinder-150.pyfrs flow.vtu --divisions 6 --fields vorticity
  picture.py flow.vtu wake.png --field vorticity --window -2 22 -4 4 --range -2 2
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import vtu
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.tri import Triangulation
from PIL import Image  # comes with Matplotlib

AXES = "xyz"

# The export's array, and a colour map.
FIELDS = {
    "density": ("Density", "magma"),
    "pressure": ("Pressure", "viridis"),
    "speed": ("Velocity", "viridis"),
    "mach": ("Mach", "turbo"),
    "vorticity": ("Vorticity", "RdBu_r"),
    "vorticity-magnitude": ("Vorticity", "inferno"),
}


@dataclass(frozen=True)
class View:
    """What to draw. The command line's options of the same names say what these mean."""

    field: str
    window: Sequence[float] | None = None
    range: Sequence[float] | None = None
    normal: str = "z"
    at: float | None = None
    colours: str | None = None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("source", type=Path, help="a .vtu file")
    add("picture", type=Path, help="the image to write, such as flow.png")
    add("--field", choices=FIELDS, default="density", help="vorticity is the part normal to view")
    add("--normal", choices=list(AXES), default="z", help="the axis across a slice (z)")
    add("--at", type=float, help="where the slice cuts that axis (the middle)")
    add("--window", type=float, nargs=4, metavar=("LEFT", "RIGHT", "BOTTOM", "TOP"))
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of the colours")
    add("--colours", help="the name of a Matplotlib colour map")
    add("--width", type=int, default=1600, help="in pixels (1600)")
    add("--bare", action="store_true", help="leave out the axes, title and colour bar")
    return parser.parse_args()


def values_of(grid: vtu.Grid, field: str, normal: int) -> np.ndarray:
    name = FIELDS[field][0]
    if name not in grid.fields:
        raise ValueError(f"the file has no {name}; export it with --fields {name.lower()}")
    array = grid.fields[name]
    if field == "vorticity":
        return array[:, normal]
    return array[:, 0] if array.shape[1] == 1 else np.linalg.norm(array, axis=1)


def visible_triangles(grid: vtu.Grid, view: View) -> np.ndarray:
    """As [triangle][corner][right, up, value]."""
    normal = AXES.index(view.normal)
    values = values_of(grid, view.field, normal)
    if grid.is_solid:
        middle = grid.points[:, normal].min() + np.ptp(grid.points[:, normal]) / 2
        found = vtu.section(grid, values, normal, middle if view.at is None else view.at)
    else:
        found = vtu.triangles(grid, values)
    found = np.delete(found, normal, axis=2)
    if view.window:
        low, high = view.window[::2], view.window[1::2]
        places = found[..., :2]
        found = found[((places.max(axis=1) > low) & (places.min(axis=1) < high)).all(axis=1)]
    if not len(found) or not np.ptp(found[..., :2], axis=(0, 1)).all():
        raise ValueError("the slice or the window misses the mesh")
    return found


def colour_range(values: np.ndarray, signed: bool) -> tuple[float, float]:
    """Leaves out the extremes, which at walls and shocks would pale all the rest."""
    if signed:
        most = np.percentile(np.abs(values), 98)
        return -most, most
    return np.percentile(values, 0.1), np.percentile(values, 99.9)


def shade(axes: Axes, grid: vtu.Grid, view: View, bare: bool = False) -> None:
    x, y, values = visible_triangles(grid, view).reshape(-1, 3).T
    left, right, bottom, top = view.window or (x.min(), x.max(), y.min(), y.max())
    low, high = view.range or colour_range(values, view.field == "vorticity")
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", facecolor="0.25")
    # Shading blends colours, not values, so a fine export looks best.
    shading = axes.tripcolor(
        Triangulation(x, y, np.arange(len(x)).reshape(-1, 3)),
        values,
        shading="gouraud",
        cmap=view.colours or FIELDS[view.field][1],
        vmin=low,
        vmax=high,
    )
    if bare:
        axes.set_axis_off()
        return
    across, up = (axis for axis in AXES if axis != view.normal)
    axes.set(xlabel=across, ylabel=up, title=f"{view.field.replace('-', ' ')} at t = {grid.time:g}")
    axes.figure.colorbar(shading, cax=axes.inset_axes((1.015, 0, 0.02, 1)))


def draw(options: argparse.Namespace) -> None:
    view = View(
        options.field, options.window, options.range, options.normal, options.at, options.colours
    )
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    shade(axes, vtu.read(options.source), view, options.bare)
    figure.set_size_inches(10, 10 * axes.get_data_ratio())
    if options.bare:
        figure.savefig(options.picture, dpi=options.width / 10, facecolor="0.25")
    else:
        figure.savefig(options.picture, dpi=options.width / 11.5, bbox_inches="tight")
    shrink(options.picture)


def shrink(path: Path) -> None:
    """A colour map has only 256 colours, and with a palette a PNG file is far smaller."""
    if path.suffix == ".png":
        image = Image.open(path).convert("RGB")
        image.quantize(method=Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def main() -> None:
    try:
        draw(parse_arguments())
    except (OSError, ValueError) as error:
        sys.exit(f"picture.py: {error}")


if __name__ == "__main__":
    main()
