"""The stages and fields of an element kernel. See `Context.element`."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ._handles import Session
from ._library import ffi, lib
from ._marshal import Arena, positive
from .arguments import Scalar, scalar_type
from .errors import ArgumentError
from .matrix import Faces, Matrix

__all__ = [
    "Field",
    "Loop",
    "Stage",
    "apply",
    "apply_add",
    "body",
    "gather",
    "loop",
    "max",
    "min",
    "scatter",
    "sum",
]


@dataclass(frozen=True)
class Field:
    """Values on so many points of each element, or on its faces. Without a matrix, a temporary."""

    space: int | Faces
    matrix: Matrix | None = None
    _: KW_ONLY
    vars: int | None = None
    groups: int = 0
    per_face: bool = False
    per_point: bool = False
    optional: bool = False
    gate: bool = False


@dataclass(frozen=True)
class Stage:
    kind: int
    reads: str | None
    writes: str | None
    matrix: Matrix | None = None
    text: str = ""


@dataclass(frozen=True)
class Loop:
    stages: Sequence[Stage]
    turns: int
    condition: str


def loop(*stages: Stage, turns: int, condition: str) -> Loop:
    """Repeats stages that write only temporaries.

    It may end early for an element whose `condition`, a temporary of one point, is 0, or may not.
    """
    return Loop(stages, turns, condition)


def body(text: str, reads: str, writes: str) -> Stage:
    """Runs code at each point of the outputs. Lists of fields are written "u, flux"."""
    return Stage(lib.RIFFLE_STAGE_BODY, reads, writes, text=text)


def apply(operator: Matrix, reads: str, writes: str) -> Stage:
    """writes = operator @ reads, for a matrix from `Context.operator`."""
    return Stage(lib.RIFFLE_STAGE_APPLY, reads, writes, operator)


def apply_add(operator: Matrix, reads: str, writes: str) -> Stage:
    """writes += operator @ reads."""
    return Stage(lib.RIFFLE_STAGE_APPLY_ADD, reads, writes, operator)


def gather(buffer: Matrix, writes: str) -> Stage:
    """Fills a field on faces from a buffer."""
    return Stage(lib.RIFFLE_STAGE_GATHER, None, writes, buffer)


def scatter(reads: str, buffer: Matrix) -> Stage:
    """Puts a field on faces into a buffer."""
    return Stage(lib.RIFFLE_STAGE_SCATTER, reads, None, buffer)


def sum(reads: str, writes: str) -> Stage:
    """Sums over each element's points, into a field of one point."""
    return Stage(lib.RIFFLE_STAGE_SUM, reads, writes)


def min(reads: str, writes: str) -> Stage:
    """As `sum`, but the least value."""
    return Stage(lib.RIFFLE_STAGE_MIN, reads, writes)


def max(reads: str, writes: str) -> Stage:
    """As `sum`, but the greatest value."""
    return Stage(lib.RIFFLE_STAGE_MAX, reads, writes)


def _pointer(session: Session, matrix: Matrix | None) -> Any:
    if matrix is not None and not isinstance(matrix, Matrix):
        raise TypeError(f"stages and fields take a matrix, not {type(matrix).__name__}")
    return ffi.NULL if matrix is None else matrix._in(session)


def _flags(field: Field) -> int:
    return int(
        field.per_face * lib.RIFFLE_FIELD_PER_FACE
        | field.per_point * lib.RIFFLE_FIELD_PER_POINT
        | field.optional * lib.RIFFLE_FIELD_OPTIONAL
        | field.gate * lib.RIFFLE_FIELD_GATE
    )


def _count_elements(fields: Mapping[str, Field]) -> int:
    for field in fields.values():
        if isinstance(field.space, Faces):
            return field.space.elements
        if field.matrix and not field.per_point:
            return field.matrix.elements
    raise ArgumentError("an element kernel needs a field with a matrix or with faces")


def describe(
    arena: Arena,
    session: Session,
    parts: Sequence[Stage | Loop],
    values: Mapping[str, Field | Matrix | Scalar],
) -> dict[str, Any]:
    """The members of an element kernel's descriptor that hold its stages, fields and scalars."""
    given = {name: Field(v.points, v) if isinstance(v, Matrix) else v for name, v in values.items()}
    fields = {name: v for name, v in given.items() if isinstance(v, Field)}
    scalars = {name: v for name, v in given.items() if not isinstance(v, Field)}
    spaces = list(dict.fromkeys(field.space for field in fields.values()))
    stages: list[Stage] = []
    loops = []
    for part in parts:
        if isinstance(part, Loop):
            loops.append([len(stages), len(part.stages), part.turns, arena.text(part.condition)])
        stages += part.stages if isinstance(part, Loop) else [part]
    lists: dict[str, list[Any]] = {
        "space": [
            {"faces": s._in(session)} if isinstance(s, Faces) else [positive("a space", s)]
            for s in spaces
        ],
        "field": [
            {
                "name": arena.text(name),
                "space": spaces.index(field.space),
                "vars": 0 if field.vars is None else positive("vars", field.vars),
                "groups": field.groups,
                "matrix": _pointer(session, field.matrix),
                "flags": _flags(field),
            }
            for name, field in fields.items()
        ],
        "stage": [
            {
                "kind": stage.kind,
                "in": arena.text(stage.reads),
                "out": arena.text(stage.writes),
                "body": arena.source(stage.text, f"stage {index}"),
                "matrix": _pointer(session, stage.matrix),
            }
            for index, stage in enumerate(stages)
        ],
        "loop": loops,
        "scalar": [[arena.text(name), value] for name, value in scalars.items()],
    }
    types = arena.items("riffle_type", (scalar_type(*scalar) for scalar in scalars.items()))
    members = {"elements": _count_elements(fields), "scalar_types": types}
    for kind, items in lists.items():
        members[f"{kind}_count"] = len(items)
        members[f"{kind}s"] = arena.items(f"riffle_{kind}", items)
    return members
