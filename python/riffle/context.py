"""A device, and the making of everything that lives on it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library, arguments, stage
from ._core import Event
from ._handles import H, Session
from ._library import MESSAGE_BYTES, error_of, ffi, lib, text_of
from ._marshal import TYPES, Arena, choose, dense, pointer_to, positive, sized, spread
from .arguments import Argument, Edge, Scalar
from .errors import ArgumentError
from .kernel import Kernel, Reduction
from .matrix import Faces, Matrix, Sparse

Operation = Literal["sum", "min", "max", "any", "all"]
Output = tuple[Operation, str] | tuple[Operation, str, int]

_PRECISIONS = {"double": (lib.RIFFLE_DOUBLE, "f8"), "single": (lib.RIFFLE_SINGLE, "f4")}
_OPERATIONS = {
    name: getattr(lib, f"RIFFLE_REDUCE_{name.upper()}") for name in "sum min max any all".split()
}
_LINK = np.dtype([("offset", np.int64), ("permutation", np.int32), ("read_only", np.int32)])


class CompressedRows(Protocol):
    """Such as SciPy's `csr_array`."""

    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def indptr(self) -> ArrayLike: ...
    @property
    def indices(self) -> ArrayLike: ...
    @property
    def data(self) -> ArrayLike: ...


@dataclass(frozen=True)
class Device:
    name: str
    kind: str
    platform: str
    driver: str
    uuid: str
    platform_index: int
    device_index: int
    has_double: bool
    memory_bytes: int
    max_buffer_bytes: int
    allocated_bytes: int


def _device_of(info: Any) -> Device:
    readers: dict[Any, Any] = {str: text_of, bool: bool, int: int}
    return Device(*(readers[field.type](getattr(info, field.name)) for field in fields(Device)))


def devices(backend: str = "opencl") -> list[Device]:
    found: list[Device] = []
    visit = ffi.callback("riffle_device_visitor", lambda info, _: found.append(_device_of(info)))
    message = ffi.new("char[]", MESSAGE_BYTES)
    if status := _library.backend(backend).devices_visit(visit, ffi.NULL, message, len(message)):
        raise error_of(status, message)
    return found


def _cells_of(shape: tuple[int, ...], vars: int | None, points: int | None) -> tuple[int, ...]:
    named = {"vars": vars, "points": points}
    last = tuple(positive(name, count) for name, count in named.items() if count is not None)
    cells = shape[: len(shape) - len(last)]
    if cells + last != shape:
        raise ArgumentError(f"the shape {shape} does not end in {last}, the vars and points given")
    return cells


class Context:
    """One device and its queue.

    It stays open while anything that was made in it is in use, or until `close`. Threads may share
    it. `options` are the backend's, such as `device_type="gpu"`.
    """

    def __init__(
        self,
        precision: Literal["double", "single"] = "double",
        *,
        out_of_order: bool = False,
        local_rank: int = 0,
        backend: str = "opencl",
        **options: object,
    ) -> None:
        code, real = choose("precision", precision, _PRECISIONS)
        arena, api = Arena(), _library.backend(backend)
        pairs = [
            [arena.text(key.replace("_", "-")), arena.text(_option_text(value))]
            for key, value in options.items()
        ]
        desc = sized(
            "riffle_context_desc",
            precision=code,
            out_of_order=out_of_order,
            local_rank=local_rank,
            option_count=len(pairs),
            options=arena.items("riffle_option", pairs),
        )
        context, message = ffi.new("riffle_context **"), ffi.new("char[]", MESSAGE_BYTES)
        if status := api.context_create(desc, context, message, len(message)):
            raise error_of(status, message)

        self.real: np.dtype[Any] = np.dtype(real)
        self._api, self._session = api, Session(api, context[0])
        self._session.pass_on_warnings()

    def __enter__(self) -> "Context":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits for queued work and frees everything. Any later use is an ArgumentError."""
        self._session.close(True)

    def finish(self) -> None:
        """Waits for queued work."""
        self._session.call(self._api.context_finish, self._session.context)

    @property
    def device(self) -> Device:
        describe, kind = self._api.context_device, "riffle_device_info"
        return self._session.ask(describe, self._session.context, kind, _device_of)

    def _create(self, kind: type[H], destroy: Any, function: Any, *given: Any) -> H:
        handle = self._session.create(kind, destroy, function, self._session.context, *given)
        self._session.pass_on_warnings()
        return handle

    def _kernel(self, function: Any, *given: Any) -> Kernel:
        return self._create(Kernel, self._api.kernel_destroy, function, *given)

    def _matrix(
        self,
        shape: tuple[int, ...],
        vars: int | None,
        points: int | None,
        dtype: np.dtype[Any],
        **members: Any,
    ) -> Matrix:
        cells = _cells_of(shape, vars, points)
        desc = sized(
            "riffle_matrix_desc",
            points=points or 1,
            vars=vars or 1,
            elements=math.prod(cells),
            type=choose("the type", dtype, TYPES),
            **members,
        )
        matrix = self._create(Matrix, self._api.matrix_destroy, self._api.matrix_create, desc)
        return matrix._shaped(cells, vars, points, dtype)

    def matrix(
        self,
        data: ArrayLike,
        *,
        vars: int | None = None,
        points: int | None = None,
        dtype: DTypeLike | None = None,
        constant: bool = False,
    ) -> Matrix:
        """A copy of an array, whose last axes are `vars` and then `points`, where those are given.

        The axes before them are its cells, each of which is an element. Reals take the context's
        precision, and integers keep their type.
        """
        given = np.asarray(data)
        if dtype is None:
            narrow = given.dtype.kind in "biu" and given.dtype.itemsize < 4
            dtype = np.int32 if narrow else given.dtype if given.dtype.kind in "iu" else self.real
        array = dense(given, np.dtype(dtype).newbyteorder("="))
        members = {"constant": constant, "data": pointer_to(array)}
        return self._matrix(array.shape, vars, points, array.dtype, **members)

    def zeros(
        self,
        cells: int | tuple[int, ...],
        *,
        vars: int | None = None,
        points: int | None = None,
        dtype: DTypeLike | None = None,
    ) -> Matrix:
        """A matrix of the shape `cells`, then `vars` and `points` where those are given."""
        shape = (*np.atleast_1d(cells).tolist(), *(n for n in (vars, points) if n is not None))
        if min(shape, default=0) < 0:
            raise ArgumentError(f"the shape {shape} has a negative length")
        return self._matrix(shape, vars, points, self.real if dtype is None else np.dtype(dtype))

    def operator(self, data: ArrayLike) -> Matrix:
        """A constant matrix as in mathematics: a row for each point of its result."""
        array = dense(data, self.real)
        if array.ndim != 2:
            raise ArgumentError(f"an operator has 2 axes, not {array.ndim}")
        return self.matrix(array.T, points=len(array), constant=True)

    def sparse(self, rows: CompressedRows) -> Sparse:
        starts, columns = dense(rows.indptr, np.int64), dense(rows.indices, np.int32)
        values = dense(rows.data, self.real)
        if getattr(rows, "format", "csr") != "csr" or starts.shape != (rows.shape[0] + 1,):
            raise ArgumentError("a sparse matrix must be in compressed rows")
        if starts.max() > min(columns.size, values.size):
            raise ArgumentError("the sparse matrix's rows reach past its indices or its data")
        desc = sized(
            "riffle_sparse_desc",
            rows=rows.shape[0],
            columns=rows.shape[1],
            starts=pointer_to(starts),
            column_indices=pointer_to(columns),
            values=pointer_to(values),
        )
        krylov = self._session.extension("krylov")
        return self._create(Sparse, krylov.sparse_destroy, krylov.sparse_create, desc)

    def faces(
        self,
        offsets: ArrayLike,
        points: int | Sequence[int] = 1,
        *,
        permutations: ArrayLike = (),
        permutation: ArrayLike = 0,
        read_only: ArrayLike = False,
    ) -> Faces:
        """Faces of so many `points` each, which start at `offsets[element, face]` in a buffer.

        An offset of -1 is an inactive face. A face's `permutation` is 0 for none, or counts from 1
        among `permutations`, whose rows are as long as the largest face.
        """
        shape = np.shape(offsets)
        if len(shape) != 2 or not 1 <= shape[1] <= lib.RIFFLE_MAX_FACES:
            raise ArgumentError(f"offsets has the shape {shape}, not (elements, 1 to 8 faces)")
        links: NDArray[Any] = np.empty(shape, _LINK)
        for name, given in zip(_LINK.names or (), (offsets, permutation, read_only), strict=True):
            links[name] = spread(name, given, shape, links[name].dtype)
        counts = spread("points", points, shape[1:], np.uint32).tolist()
        orders = dense(permutations, np.int32)
        if orders.size and orders.shape[1:] != (max(counts),):
            raise ArgumentError(f"permutations must have rows of {max(counts)} points")
        desc = sized(
            "riffle_faces_desc",
            elements=shape[0],
            face_count=shape[1],
            face_points=counts,
            links=pointer_to(links),
            permutation_count=len(orders) if orders.size else 0,
            permutations=pointer_to(orders),
        )
        faces = self._create(Faces, self._api.faces_destroy, self._api.faces_create, desc)
        faces.elements = shape[0]
        return faces

    def pointwise(
        self,
        body: str,
        /,
        *,
        name: str = "pointwise",
        prelude: str = "",
        headers: Mapping[str, str] | None = None,
        cells: int | tuple[int, ...] | None = None,
        points: int | None = None,
        edges: Edge | Sequence[Edge] | None = None,
        **args: Argument,
    ) -> Kernel:
        """Compiles a body that runs at each entry, and knows `args` by their names.

        `cells` and `points` are by default the arguments'. `edges` makes a grid of the cells, and
        says what lies beyond it: all round, or along x, y and z.
        """
        arena = Arena()
        desc = sized(
            "riffle_pointwise_desc",
            name=arena.text(name),
            body=arena.source(body, name),
            code=arena.code(prelude, headers),
            **arguments.describe(arena, self._session, args, cells, points, edges),
        )
        return self._kernel(self._api.pointwise_create, desc)

    def reduce(
        self,
        outputs: Mapping[str, Output],
        /,
        *,
        name: str = "reduction",
        body: str = "",
        prelude: str = "",
        headers: Mapping[str, str] | None = None,
        cells: int | tuple[int, ...] | None = None,
        points: int | None = None,
        edges: Edge | Sequence[Edge] | None = None,
        **args: Argument,
    ) -> Reduction:
        """Compiles reductions over all entries, such as `{"energy": ("sum", "u[0]*u[0]")}`.

        A third item makes an output an array, with a result for each `v` below it. The rest is as
        in `pointwise`.
        """
        arena = Arena()
        counts = {key: positive("vars", o[2]) if len(o) > 2 else None for key, o in outputs.items()}
        described = [
            [
                arena.text(key),
                choose("an operation", output[0], _OPERATIONS),
                counts[key] or 1,
                arena.text(output[1] or None),
            ]
            for key, output in outputs.items()
        ]
        desc = sized(
            "riffle_reduce_desc",
            name=arena.text(name),
            output_count=len(described),
            outputs=arena.items("riffle_reduce_output", described),
            body=arena.source(body, name),
            code=arena.code(prelude, headers),
            **arguments.describe(arena, self._session, args, cells, points, edges),
        )
        create = self._session.extension("reduce").create
        reduction = self._create(Reduction, self._api.kernel_destroy, create, desc)
        reduction._outputs = counts
        return reduction

    def element(
        self,
        /,
        *stages: stage.Stage | stage.Loop,
        name: str = "element",
        prelude: str = "",
        headers: Mapping[str, str] | None = None,
        lanewise: bool = False,
        **values: stage.Field | Matrix | Scalar,
    ) -> Kernel:
        """Fuses stages, which know `values` by their names, into one kernel.

        `lanewise` promises that the bodies also work where `real` is a vector across elements.
        """
        arena = Arena()
        desc = sized(
            "riffle_element_desc",
            name=arena.text(name),
            code=arena.code(prelude, headers),
            lanewise=lanewise,
            **stage.describe(arena, self._session, stages, values),
        )
        return self._kernel(self._api.element_create, desc)

    def product(
        self, a: Matrix | Sparse, b: Matrix, c: Matrix, alpha: float = 1, beta: float = 0
    ) -> Kernel:
        """c = alpha*a@b + beta*c. An operator acts on points, and a sparse matrix on elements."""
        members = [*self._pointers(a, b, c), alpha, beta]
        kind = "riffle_sparse_product_desc" if isinstance(a, Sparse) else "riffle_product_desc"
        api = self._session.extension("krylov") if isinstance(a, Sparse) else self._api
        return self._kernel(api.product_create, ffi.new(f"{kind} *", [ffi.sizeof(kind), *members]))

    def axnpby(self, *terms: tuple[float, Matrix]) -> Kernel:
        """The first matrix becomes the sum of the terms. Their factors are the scalars a0, a1..."""
        matrices = self._pointers(*(matrix for _, matrix in terms))
        factors = [factor for factor, _ in terms]
        return self._kernel(self._api.axnpby_create, len(terms), matrices, factors)

    def copy(self, to: Matrix, source: Matrix) -> Kernel:
        return self._kernel(self._api.copy_create, *self._pointers(to, source))

    def ordered(self, *children: Kernel) -> Kernel:
        """A kernel in which each child waits for the one before."""
        return self._kernel(self._api.ordered_create, len(children), self._pointers(*children))

    def unordered(self, *children: Kernel) -> Kernel:
        """A kernel whose children may run at once."""
        return self._kernel(self._api.unordered_create, len(children), self._pointers(*children))

    def event(self) -> Event:
        """A gate, which holds the runs launched behind it until its `signal`."""
        return self._create(Event, self._api.event_destroy, self._api.event_create)

    def _pointers(self, *handles: Matrix | Sparse | Kernel) -> list[Any]:
        for handle in handles:
            if not isinstance(handle, Matrix | Sparse | Kernel):
                raise TypeError(f"a matrix or a kernel is needed, not {type(handle).__name__}")
        return [handle._in(self._session) for handle in handles]


def _option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
