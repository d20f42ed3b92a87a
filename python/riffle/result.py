"""Stored solutions, as arrays and as grids."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import mesh as meshes
from ._library import text_of
from ._marshal import Arena, StrPath, positive, sized
from ._solution import Connection, Fields, Solution, copy_of

if TYPE_CHECKING:
    import pyvista


@dataclass(frozen=True, eq=False)
class Grid:
    """What `riffle export` would write, as the arrays of VTK's unstructured grid."""

    time: float
    points: NDArray[np.float64]
    cell_types: NDArray[np.uint8]
    offsets: NDArray[np.int64]  # where each cell starts in `connectivity`, and the last one ends
    connectivity: NDArray[np.int64]
    fields: Fields
    boundaries: NDArray[np.int32] | None  # each cell's place among those that were asked for

    def to_pyvista(self) -> "pyvista.UnstructuredGrid":
        try:
            import pyvista
        except ModuleNotFoundError as absent:
            raise ImportError("this needs PyVista: pip install pyvista") from absent
        sizes = np.diff(self.offsets)
        cells: NDArray[np.int64] = np.insert(self.connectivity, self.offsets[:-1], sizes)
        grid = pyvista.UnstructuredGrid(cells, self.cell_types, self.points)
        grid.point_data.update(self.fields)
        grid.field_data["TimeValue"] = [self.time]
        if self.boundaries is not None:
            grid.cell_data["Boundary"] = self.boundaries
        return grid


class Result(Solution):
    """A .pyfrs of Riffle's or PyFR's, with its mesh. It needs no device."""

    def __init__(self, mesh: StrPath | meshes.Mesh, solution: StrPath) -> None:
        arena, connection = Arena(), Connection("result")
        desc = sized(
            "riffle_result_desc",
            **meshes.describe(arena, mesh),
            solution={"name": arena.text(solution)},
            listener=connection.inbox.listener,
        )
        super().__init__(connection, desc)
        self.time = connection.number("get_time")

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def fields(self) -> Fields:
        """The file's own, by name: conservative variables and any gradients, or averages."""
        return self._read_fields("get_values", self._variables)

    def grid(
        self,
        fields: str | Iterable[str] = (),
        *,
        boundaries: str | Iterable[str] = (),
        order: int | None = None,
        divisions: int | None = None,
    ) -> Grid:
        """The volume or some boundaries, with further `fields` such as "vorticity".

        Each element is a Lagrange cell of some `order`, or linear ones with so many `divisions`.
        """
        arena = Arena()
        further, chosen = arena.texts(fields), arena.texts(boundaries)
        desc = sized(
            "riffle_vtk_desc",
            order=0 if order is None else positive("order", order),
            divisions=0 if divisions is None else positive("divisions", divisions),
            field_count=len(further),
            fields=further,
            boundary_count=len(chosen),
            boundaries=chosen,
        )
        with self._connection.held():
            vtk = self._connection.ask("get_vtk", "riffle_vtk", desc)
            points, cells = vtk.point_count, vtk.cell_count
            offsets, values = copy_of(vtk.offsets, np.int64, cells + 1), {}
            for field in (vtk.fields[i] for i in range(vtk.field_count)):
                shape = (points, field.components) if field.components > 1 else (points,)
                values[text_of(field.name)] = copy_of(field.values, np.float64, *shape)
            return Grid(
                self.time,
                copy_of(vtk.points, np.float64, points, 3),
                copy_of(vtk.cell_types, np.uint8, cells),
                offsets,
                copy_of(vtk.connectivity, np.int64, offsets[-1]),
                values,
                copy_of(vtk.boundaries, np.int32, cells) if vtk.boundaries else None,
            )
