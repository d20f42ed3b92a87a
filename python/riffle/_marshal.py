"""Python's values as C's, checked so that the libraries never read past them."""

import linecache
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import ffi, lib
from .errors import ArgumentError

T = TypeVar("T")
StrPath = str | os.PathLike[str]

TYPES: dict[np.dtype[Any], int] = {
    np.dtype(np.float32): lib.RIFFLE_FLOAT32,
    np.dtype(np.float64): lib.RIFFLE_FLOAT64,
    np.dtype(np.int32): lib.RIFFLE_INT32,
    np.dtype(np.int64): lib.RIFFLE_INT64,
    np.dtype(np.uint32): lib.RIFFLE_UINT32,
}


def choose(what: str, given: Any, choices: Mapping[Any, T]) -> T:
    if given not in choices:
        raise ArgumentError(f"{what} is {given}, not one of {', '.join(map(str, choices))}")
    return choices[given]


def positive(what: str, count: int) -> int:
    """For a count of which C would take 0 to mean its default."""
    if count < 1:
        raise ArgumentError(f"{what} must be at least 1, not {count}")
    return count


def dense(data: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A contiguous array. Reals may be rounded, but nothing is cut short or wrapped round."""
    given, wanted = np.asarray(data), np.dtype(dtype)
    if given.size and given.dtype.kind not in ("biuf" if wanted.kind == "f" else "biu"):
        raise ArgumentError(f"an array of {given.dtype} cannot be taken as {wanted}")
    if given.size and wanted.kind != "f" and not np.can_cast(given.dtype, wanted):
        limits = np.iinfo(wanted.name)
        if int(given.min()) < limits.min or int(given.max()) > limits.max:
            raise ArgumentError(f"the array holds a number that does not fit {wanted}")
    return np.require(given, wanted, ["C", "ALIGNED"])


def spread(what: str, data: ArrayLike, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """The same, broadcast to a shape."""
    given = np.asarray(data)
    try:
        return dense(np.broadcast_to(given, shape), dtype)
    except ArgumentError:
        raise
    except ValueError:
        raise ArgumentError(f"{what} has the shape {given.shape}, not {shape}") from None


def encode(text: StrPath) -> bytes:
    encoded = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise ArgumentError(f"{text!r} holds a null character")
    return encoded


def pointer_to(array: NDArray[Any]) -> Any:
    return ffi.cast("void *", array.ctypes.data)


def sized(kind: str, **members: Any) -> Any:
    """A structure that starts with its size."""
    return ffi.new(f"{kind} *", {"size": ffi.sizeof(kind), **members})


def callers_depth() -> int:
    """As `stacklevel` counts: how far above its caller the nearest frame of the user's is."""
    depth = 1
    while sys._getframe(depth).f_globals.get("__package__") == __package__:
        depth += 1
    return depth


def _origin(text: str, fallback: str) -> tuple[str, int]:
    """Where the calling file spells a piece of code out, for the compiler to cite."""
    frame = sys._getframe(callers_depth() - 1)
    file, wanted = frame.f_code.co_filename, text.split("\n")
    lines = linecache.getlines(file)
    starts = [
        start + 1
        for start in range(len(lines) - len(wanted) + 1)
        if wanted[0] in lines[start] and all(map(str.__contains__, lines[start:], wanted))
    ]
    if not starts:
        return fallback, 1
    return file, min(starts, key=lambda line: abs(line - frame.f_lineno))


class Arena:
    """Owns what a descriptor points to, for the length of a call."""

    def __init__(self) -> None:
        self._kept: list[object] = []

    def keep(self, value: T) -> T:
        self._kept.append(value)
        return value

    def text(self, text: StrPath | None) -> Any:
        return ffi.NULL if text is None else self.keep(ffi.new("char[]", encode(text)))

    def items(self, kind: str, items: Iterable[Any]) -> Any:
        return self.keep(ffi.new(f"{kind}[]", list(items)))

    def texts(self, texts: str | Iterable[str]) -> Any:
        return self.items("char *", map(self.text, [texts] if isinstance(texts, str) else texts))

    def numbers(self, array: NDArray[Any]) -> Any:
        return pointer_to(self.keep(array))

    def source(self, text: str, fallback: str) -> dict[str, Any]:
        if not text:
            return {}
        file, line = _origin(text, fallback)
        return {"text": self.text(text), "file": self.text(file), "line": line}

    def code(self, prelude: str, headers: Mapping[str, str] | None) -> dict[str, Any]:
        files = [[self.text(text), self.text(name), 1] for name, text in (headers or {}).items()]
        return {
            "prelude": self.source(prelude, "prelude"),
            "header_count": len(files),
            "headers": self.items("riffle_source", files),
        }
