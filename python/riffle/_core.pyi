from typing import TypeVar, final

from . import _handles

_H = TypeVar("_H", bound=Handle)

class Session:
    """Owns a riffle_context and its handles. `with` keeps other threads and the collector out.

    A subclass raises the exceptions, in `fail(status, message)`.
    """

    def __init__(self, api: int, context: int) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *failure: object) -> None: ...
    def adopt(self, kind: type[_H], address: int, destroy: int, /) -> _H: ...
    def close(self, wait: bool, /) -> None: ...

class Handle:
    @property
    def _session(self) -> _handles.Session: ...

@final
class Event(Handle):
    """The end of a run, or a gate that the host opens. See `Kernel.launch` and `Context.event`."""

    @property
    def done(self) -> bool: ...
    def wait(self) -> None: ...
    def signal(self) -> None:
        """Opens a gate, even while another thread waits for the work behind it."""

class Kernel(Handle):
    def __call__(self, /, **scalars: float) -> None:
        """Queues a run, having bound any scalars."""
    def launch(self, /, *after: Event, **scalars: float) -> Event:
        """Queues a run behind some events, and gives the event of its end."""
    def bind(self, /, **scalars: float) -> None:
        """Sets scalars for later runs. A meta-kernel passes each to the children that have it."""
