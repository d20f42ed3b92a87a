"""What a running case and a stored result share: a handle, its messages and its layout."""

import functools
import logging
import math
import os
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import TracebackType
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _library
from ._library import error_of, ffi, lib, text_of
from ._marshal import callers_depth, pointer_to, sized
from .errors import ArgumentError, RiffleWarning
from .mesh import Block

Fields = dict[str, NDArray[np.float64]]


def copy_of(pointer: Any, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    if math.prod(shape):
        ffi.memmove(pointer_to(array), pointer, array.nbytes)
    return array


def texts_of(pointers: Any, count: int) -> tuple[str, ...]:
    return tuple(text_of(pointers[i]) for i in range(count if pointers else 0))


class Inbox:
    """Takes what the library says, and what Python raises meanwhile, until the call returns."""

    def __init__(self) -> None:
        self._warnings: list[str] = []
        self._raised: list[BaseException] = []
        self.listener = ffi.callback("riffle_listener", self._hear, onerror=self._keep)
        # Python runs its signal handlers when this enters it, so Ctrl-C lands in `_keep`.
        self.interrupt = ffi.callback("riffle_interrupt", self._poll, error=1, onerror=self._keep)

    def _hear(self, kind: int, text: Any, user: Any) -> None:
        if kind == lib.RIFFLE_MESSAGE_WARNING:
            self._warnings.append(text_of(text))
        else:
            logging.getLogger("riffle").info("%s", text_of(text))

    def _poll(self, user: Any) -> int:
        return len(self._raised)

    def _keep(self, kind: type, raised: BaseException, trace: TracebackType | None) -> None:
        self._raised.append(raised)

    def deliver(self) -> None:
        texts, raised = self._warnings, self._raised
        self._warnings, self._raised = [], []
        for text in texts:
            warnings.warn(text, RiffleWarning, callers_depth())
        if raised:
            raise raised[0]


class Connection:
    """A riffle_flow or a riffle_result, whose calls are named without their prefix."""

    def __init__(self, kind: str) -> None:
        self._kind, self._solver = kind, _library.solver()
        self._out = ffi.new(f"riffle_{kind} **")
        self._process = os.getpid()
        self._lock = threading.RLock()
        self._is_in_call = False
        self.inbox = Inbox()

    def _invoke(self, name: str, *arguments: Any) -> None:
        self._is_in_call = True
        try:
            status = getattr(self._solver, f"riffle_{self._kind}_{name}")(*arguments)
            failure = error_of(status, self._solver.riffle_flow_error()) if status else None
        finally:
            self._is_in_call = False
        self.inbox.deliver()
        if failure:
            raise failure

    def open(self, desc: Any) -> None:
        self._invoke("open", desc, self._out)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other threads out, as is needed while the library's own memory is read."""
        if os.getpid() != self._process:
            raise ArgumentError("this was opened before the process was forked")
        with self._lock:
            if self._is_in_call:
                raise ArgumentError("a handler of signals or logs cannot use what it interrupted")
            yield

    def call(self, name: str, *arguments: Any) -> None:
        with self.held():
            if not self._out[0]:
                raise ArgumentError("this has been closed")
            self._invoke(name, self._out[0], *arguments)

    def ask(self, name: str, kind: str, *arguments: Any) -> Any:
        answer = sized(kind)
        self.call(name, *arguments, answer)
        return answer

    def number(self, name: str, *arguments: Any) -> float:
        answer = ffi.new("double *")
        self.call(name, *arguments, answer)
        return float(answer[0])

    def close(self) -> None:
        with self.held():
            pointer, self._out[0] = self._out[0], ffi.NULL
            self._invoke("close", pointer)

    def close_if_idle(self) -> None:
        """At exit a daemon thread may be stepping, and in a forked child the handle is not ours."""
        if os.getpid() == self._process and self._lock.acquire(blocking=False):
            try:
                self.close()
            finally:
                self._lock.release()


class Solution:
    """Values at the solution points of a mesh.

    A field has a number for each point, block after block and element after element.
    """

    def __init__(self, connection: Connection, desc: Any, is_alone: bool = True) -> None:
        self._connection = connection
        # Closing is collective, and the collector does not run at the same time on all ranks.
        if is_alone:
            weakref.finalize(self, connection.close_if_idle)
        connection.open(desc)

        layout = connection.ask("get_layout", "riffle_layout")
        self.dims: int = layout.dims
        self.config: str = text_of(layout.config)
        self._point_count: int = layout.point_count
        self._variables = texts_of(layout.variables, layout.variable_count)
        self._primitive = texts_of(layout.primitive, layout.variable_count)
        blocks = [self._block_of(layout.blocks[i]) for i in range(layout.block_count)]
        self.blocks: dict[str, Block] = {block.shape: block for block in blocks}

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle or copy a riffle.{type(self).__name__}")

    def _block_of(self, block: Any) -> Block:
        return Block(
            text_of(block.shape),
            block.order,
            copy_of(block.numbers, np.int64, block.elements),
            copy_of(block.reference, np.float64, block.points, self.dims),
            slice(block.first_point, block.first_point + block.elements * block.points),
        )

    def close(self) -> None:
        """Frees it. Arrays that it has given stay valid."""
        self._connection.close()

    @functools.cached_property
    def coordinates(self) -> NDArray[np.float64]:
        """A row of x, y and perhaps z for each point."""
        columns = self._read("get_coordinates", self.dims).T
        columns.flags.writeable = False
        return columns

    def _pair(
        self, packed: NDArray[Any], rows: NDArray[Any]
    ) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """Like views of each block, in the library's array and in a row for each field."""
        for block in self.blocks.values():
            ours = block.of(rows.T).transpose(0, 2, 1)
            theirs = packed[block.span.start * len(rows) : block.span.stop * len(rows)]
            yield theirs.reshape(ours.shape), ours

    def _read(self, name: str, count: int, *arguments: Any) -> NDArray[np.float64]:
        packed, rows = np.empty(count * self._point_count), np.empty((count, self._point_count))
        self._connection.call(name, *arguments, pointer_to(packed), packed.size)
        for theirs, ours in self._pair(packed, rows):
            ours[...] = theirs
        return rows

    def _read_fields(self, name: str, names: Sequence[str], *arguments: Any) -> Fields:
        return dict(zip(names, self._read(name, len(names), *arguments), strict=True))
