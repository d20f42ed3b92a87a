"""How a pointwise kernel or a reduction sees its arguments.

A bare matrix or view is read as `name[v]`, and a bare number is a scalar.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._handles import Session
from ._library import ffi, lib
from ._marshal import TYPES, Arena, choose, positive, sized
from .errors import ArgumentError
from .matrix import Matrix, View

Scalar = float | np.integer[Any] | np.floating[Any]
Edge = Literal["nearest", "periodic", "zero"]

_EDGES = {
    "nearest": lib.RIFFLE_EDGE_NEAREST,
    "periodic": lib.RIFFLE_EDGE_PERIODIC,
    "zero": lib.RIFFLE_EDGE_ZERO,
}


@dataclass(frozen=True)
class Use:
    """A matrix or a view, with how a body uses it."""

    data: Matrix | View
    access: int = lib.RIFFLE_IN
    scope: int = lib.RIFFLE_EACH
    groups: int = 0


Argument = Matrix | View | Use | Scalar


def out(data: Matrix | View, *, groups: int = 0) -> Use:
    """`name[v]` starts as zero, and is stored. With `groups` it is `name[group][v]`."""
    return Use(data, lib.RIFFLE_OUT, groups=groups)


def inout(data: Matrix | View, *, groups: int = 0) -> Use:
    """`name[v]` is loaded and stored."""
    return Use(data, lib.RIFFLE_INOUT, groups=groups)


def grouped(data: Matrix | View, groups: int) -> Use:
    """`name[group][v]` is read."""
    return Use(data, groups=groups)


def add(view: View) -> Use:
    """`name[v]` starts as zero, and is added to the view's entry, in a fixed order."""
    return Use(view, lib.RIFFLE_ADD)


def per_element(matrix: Matrix) -> Use:
    """`name[v]` is read from a matrix of one point."""
    return Use(matrix, scope=lib.RIFFLE_PER_ELEMENT)


def per_point(matrix: Matrix) -> Use:
    """`name[v]` is read from a matrix of one element."""
    return Use(matrix, scope=lib.RIFFLE_PER_POINT)


def column(matrix: Matrix, *, writable: bool = False) -> Use:
    """`name(i, v)` is any point of this element. Only a kernel of one point may write it."""
    return Use(matrix, lib.RIFFLE_INOUT if writable else lib.RIFFLE_IN, lib.RIFFLE_COLUMN)


def table(matrix: Matrix) -> Use:
    """`name(i, v, j)` reads any point of any element."""
    return Use(matrix, scope=lib.RIFFLE_TABLE)


def shifted(matrix: Matrix) -> Use:
    """`name(i, v, dx, ...)` reads a neighbour among the matrix's cells, whose last axis is x."""
    return Use(matrix, scope=lib.RIFFLE_SHIFTED)


def scalar_type(name: str, value: object) -> int:
    """Only NumPy's integers are integers, so that `dt=1` may later be bound to 0.5."""
    if isinstance(value, np.integer):
        return choose(f"the type of '{name}'", value.dtype, TYPES)
    if isinstance(value, int | float | np.floating):
        return int(lib.RIFFLE_REAL)
    hint = "; make a matrix of it first" if isinstance(value, np.ndarray) else ""
    raise TypeError(f"'{name}' cannot be of the type {type(value).__name__}{hint}")


def _describe_one(arena: Arena, session: Session, name: str, given: Argument) -> dict[str, Any]:
    if isinstance(given, Use):
        if not isinstance(given.data, Matrix | View):
            raise TypeError(f"'{name}' must be a matrix or a view, not {type(given.data).__name__}")
        holder = "view" if isinstance(given.data, View) else "matrix"
        members = {"access": given.access, "scope": given.scope, "groups": given.groups}
        members[holder] = given.data._in(session)
        return {"name": arena.text(name), **members}
    kind = scalar_type(name, given)
    return {"name": arena.text(name), "scope": lib.RIFFLE_SCALAR, "type": kind, "value": given}


def _describe_grid(arena: Arena, cells: tuple[int, ...], edges: Edge | Sequence[Edge]) -> Any:
    names = [edges] * len(cells) if isinstance(edges, str) else edges
    if not 1 <= len(cells) <= 3 or len(names) != len(cells):
        raise ArgumentError(f"a grid has 1 to 3 axes, each with an edge; not {cells} with {edges}")
    kinds = [choose("an edge", name, _EDGES) for name in names]
    return arena.keep(sized("riffle_grid", extents=cells[::-1], edges=kinds, dimensions=len(cells)))


def describe(
    arena: Arena,
    session: Session,
    arguments: Mapping[str, Argument],
    cells: int | tuple[int, ...] | None,
    points: int | None,
    edges: Edge | Sequence[Edge] | None,
) -> dict[str, Any]:
    """The members that the descriptors of pointwise kernels and reductions share."""
    given = {name: Use(a) if isinstance(a, Matrix | View) else a for name, a in arguments.items()}
    args = arena.items("riffle_arg", (_describe_one(arena, session, *a) for a in given.items()))

    def first(*scopes: int) -> Matrix | View | None:
        uses = [use for use in given.values() if isinstance(use, Use)]
        return next((use.data for scope in scopes for use in uses if use.scope == scope), None)

    if cells is None:
        wide = first(lib.RIFFLE_SHIFTED, lib.RIFFLE_EACH, lib.RIFFLE_PER_ELEMENT, lib.RIFFLE_COLUMN)
        if not wide:
            raise ArgumentError("no argument has the kernel's elements, so give `cells`")
        cells = wide.cells
    if points is None:
        tall = first(lib.RIFFLE_EACH, lib.RIFFLE_PER_POINT)
        points = tall.points if tall else 1
    cells = cells if isinstance(cells, tuple) else (cells,)
    has_grid = edges is not None or first(lib.RIFFLE_SHIFTED)
    return {
        "points": positive("points", points),
        "elements": math.prod(cells),
        "arg_count": len(args),
        "args": args,
        "grid": _describe_grid(arena, cells, edges or "nearest") if has_grid else ffi.NULL,
    }
