"""Meshes as arrays, and the points at which a solution is held."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._marshal import Arena, StrPath, dense, sized
from .errors import ArgumentError


@dataclass(frozen=True)
class Cells:
    """Elements of one shape, or with a `boundary` its faces: rows of nodes, in Gmsh's order."""

    shape: Literal["line", "tri", "quad", "tet", "pri", "pyr", "hex"]
    nodes: ArrayLike
    boundary: str | None = None


@dataclass(frozen=True)
class Mesh:
    """In place of a file. `nodes` has a row of 2 or 3 coordinates for each node."""

    nodes: ArrayLike
    cells: Sequence[Cells]


@dataclass(frozen=True, eq=False)
class Block:
    """The elements of one shape. Their points are the stretch `span` of any field."""

    shape: str
    order: int
    numbers: NDArray[np.int64]  # each one's place among those of its shape in the mesh
    reference: NDArray[np.float64]  # the points in the reference shape
    span: slice

    def of(self, field: NDArray[Any]) -> NDArray[Any]:
        """This block's part of a field or the coordinates, as a view with a row an element."""
        return field[self.span].reshape(len(self.numbers), len(self.reference), *field.shape[1:])


def _rows(what: str, data: ArrayLike, dtype: type) -> NDArray[Any]:
    array = dense(data, dtype)
    if array.ndim != 2:
        raise ArgumentError(f"{what} must have 2 axes, not {array.ndim}")
    return array


def describe(arena: Arena, mesh: StrPath | Mesh) -> dict[str, Any]:
    if not isinstance(mesh, Mesh):
        return {"mesh": {"name": arena.text(mesh)}}
    nodes, groups = _rows("a mesh's nodes", mesh.nodes, np.float64), []
    for cells in mesh.cells:
        rows = _rows(f"the nodes of '{cells.shape}' cells", cells.nodes, np.int64)
        names = [arena.text(cells.shape), arena.text(cells.boundary)]
        groups.append([*names, *rows.shape, arena.numbers(rows)])
    desc = sized(
        "riffle_mesh_desc",
        dims=nodes.shape[1],
        node_count=len(nodes),
        nodes=arena.numbers(nodes),
        group_count=len(groups),
        groups=arena.items("riffle_cells", groups),
    )
    return {"mesh_arrays": arena.keep(desc)}
