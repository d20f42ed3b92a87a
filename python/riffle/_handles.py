"""Calls through cffi, under the lock and the lifetimes that `_core` keeps."""

import atexit
import warnings
import weakref
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from . import _core
from ._library import error_of, ffi, lib, text_of
from ._marshal import T, callers_depth, sized
from .errors import ArgumentError, RiffleWarning, UnsupportedError

H = TypeVar("H", bound=_core.Handle)


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


class Session(_core.Session):
    def __init__(self, api: Any, context: Any) -> None:
        super().__init__(_address(api), _address(context))
        self.api, self.context = api, context
        _sessions.add(self)

    def fail(self, status: int, message: bytes) -> NoReturn:
        raise error_of(status, ffi.new("char[]", message))

    def extension(self, name: str) -> Any:
        revision = getattr(lib, f"RIFFLE_{name.upper()}_REVISION")
        table = self.api.extension(name.encode(), revision)
        if not table:
            raise UnsupportedError(f"the backend lacks revision {revision} of '{name}'")
        return ffi.cast(f"riffle_{name}_api *", table)

    def _check(self, status: int) -> None:
        if status:
            raise error_of(status, self.api.context_error(self.context))

    def call(self, function: Any, *arguments: Any) -> None:
        with self:
            self._check(function(*arguments))

    def create(self, kind: type[H], destroy: Any, function: Any, *arguments: Any) -> H:
        """Makes a call whose last argument gets a new handle."""
        out = ffi.new(ffi.typeof(function).args[-1])
        with self:
            self._check(function(*arguments, out))
            handle = self.adopt(kind, _address(out[0]), _address(destroy))
        if isinstance(handle, Handle):
            handle._pointer = out[0]
        return handle

    def ask(self, function: Any, pointer: Any, kind: str, read: Callable[[Any], T]) -> T:
        """Has a structure filled, and reads it while its strings are sure to last."""
        info = sized(kind)
        with self:
            self._check(function(pointer, info))
            return read(info)

    def pass_on_warnings(self) -> None:
        try:
            take = self.extension("warnings").take
        except UnsupportedError:
            return
        with self:
            text = text_of(take(self.context))
        if text:
            warnings.warn(text.rstrip(), RiffleWarning, callers_depth())


_sessions: weakref.WeakSet[Session] = weakref.WeakSet()


@atexit.register
def _close_sessions() -> None:
    """Closing saves the compiled programs. A daemon thread's call may never end."""
    for session in list(_sessions):
        session.close(False)


class Handle(_core.Handle):
    _pointer: Any

    def _in(self, session: Session) -> Any:
        """The pointer, for a call on this session."""
        if session is not self._session:
            raise ArgumentError(f"the {type(self).__name__.lower()} is of another context")
        return self._pointer
