"""The flow solver, a step at a time."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from . import mesh as meshes
from ._library import ffi, lib
from ._marshal import Arena, StrPath, T, encode, pointer_to, positive, sized, spread
from ._solution import Connection, Fields, Solution, copy_of, texts_of
from .errors import ArgumentError, Error

Config = StrPath | Mapping[str, Any]


class Communicator(Protocol):
    """One of mpi4py's."""

    def py2f(self) -> int: ...
    def Get_size(self) -> int: ...


def _config_lines(sections: Mapping[str, Any]) -> Iterator[str]:
    for section, keys in sections.items():
        if not isinstance(keys, Mapping):
            raise ArgumentError(f"the config's section '{section}' must be a dictionary")
        yield f"[{section}]"
        yield from (f"{key} = {value}".replace("\n", "\n ") for key, value in keys.items())


def _describe_config(arena: Arena, config: Config | None) -> dict[str, Any]:
    if isinstance(config, Mapping):
        config = "\n".join(_config_lines(config)) + "\n"
    if isinstance(config, str) and "\n" in config:
        text = arena.text(config)
        return {"name": arena.text("config"), "bytes": text, "length": len(text) - 1}
    return {"name": arena.text(config)}


def _describe_communicator(arena: Arena, comm: Communicator | None) -> Any:
    if comm is None:
        return ffi.NULL
    from mpi4py import MPI

    # Another MPI's numbers would mean something else to the library.
    if (vendor := MPI.get_vendor()[0]) != "Open MPI":
        raise ArgumentError(f"Riffle uses Open MPI, but mpi4py is using {vendor}")
    return arena.items("int64_t", [comm.py2f()])


def _list(connection: Connection, call: str) -> tuple[str, ...]:
    with connection.held():
        names = connection.ask(call, "riffle_names")
        return texts_of(names.names, names.count)


class Constants(Mapping[str, float]):
    """The numbers of a case's [constants]. Those that it was told are adjustable can be set."""

    def __init__(self, case: "Case") -> None:
        self._case = case
        self._names = _list(case._connection, "list_constants")

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> float:
        if name not in self._names:
            raise KeyError(name)
        return self._case._connection.number("get_constant", encode(name))

    def __setitem__(self, name: str, value: float) -> None:
        self._case._connection.call("set_constant", encode(name), value)


class Case(Solution):
    """A mesh and a config, compiled and on a device.

    `config` is a path, a text of several lines, or a dictionary of sections; by default it is that
    of `solution`, a .pyfrs to continue from. With `comm`, every rank makes the same calls, and
    holds its own part of each field. Outputs go to `folder`. Monitors write their files unless
    `tables` is false, and keep so many rows of `history` beside the latest; by default all.
    """

    def __init__(
        self,
        mesh: StrPath | meshes.Mesh,
        config: Config | None = None,
        *,
        solution: StrPath | None = None,
        adjustable: str | Iterable[str] = (),
        comm: Communicator | None = None,
        folder: StrPath | None = None,
        tables: bool = True,
        history: int | None = None,
        backend: str | None = None,
    ) -> None:
        arena, connection = Arena(), Connection("flow")
        names = arena.texts(adjustable)
        desc = sized(
            "riffle_flow_desc",
            **meshes.describe(arena, mesh),
            config=_describe_config(arena, config),
            solution={"name": arena.text(solution)},
            communicator=_describe_communicator(arena, comm),
            backend=arena.text(backend),
            folder=arena.text(folder),
            adjustable_count=len(names),
            adjustable=names,
            kept_rows=int(ffi.cast("size_t", -1)) if history is None else history,
            no_tables=not tables,
            listener=connection.inbox.listener,
            interrupt=connection.inbox.interrupt,
        )
        self._is_alone = comm is None or comm.Get_size() == 1
        self._is_finished = False
        super().__init__(connection, desc, self._is_alone)

    def __enter__(self) -> "Case":
        return self

    def __exit__(self, kind: object, raised: BaseException | None, trace: object) -> None:
        # An exception of the user's may be this rank's alone, and must not wait for the others.
        if self._is_alone or raised is None or isinstance(raised, Error):
            self.close()

    def _clock(self) -> Any:
        return self._connection.ask("get_clock", "riffle_flow_clock")

    @property
    def time(self) -> float:
        return float(self._clock().time)

    @property
    def dt(self) -> float:
        """Of the next step, unless that must end sooner."""
        return float(self._clock().dt)

    @property
    def steps(self) -> int:
        """Those taken since the first run of a chain of restarts began."""
        return int(self._clock().steps)

    @property
    def ended(self) -> bool:
        """It has reached the config's `tend`, or a steady case has converged."""
        return bool(self._clock().ended)

    def _advance(self, call: str, amount: float) -> None:
        if self._is_finished:
            return
        self._connection.call(call, amount)
        clock = self._clock()
        if clock.interrupted:
            raise KeyboardInterrupt("on another rank")
        # A steady case that has converged goes on once a constant or a field is set.
        if clock.ended and math.isclose(clock.time, clock.end_time):
            self._is_finished = True
            self._connection.call("finish")

    def step(self, count: int = 1) -> None:
        """Takes so many steps, or fewer if it ends. At `tend` its outputs are completed."""
        self._advance("step", count)

    def run(self, until: float = math.inf) -> None:
        """Goes on to exactly this time, or to its end."""
        self._advance("run", until)

    def every(self, *, steps: int | None = None, time: float | None = None) -> Iterator[float]:
        """Runs to the end, and gives the time after each stretch of so many steps or so long."""
        if (steps is None) == (time is None) or (time is not None and not time > 0):
            raise ArgumentError("give either a number of steps or a time above 0")
        if time is None:
            return self._stretches(self.step, itertools.repeat(positive("steps", steps or 0)))
        start = self.time
        return self._stretches(self.run, (start + n * time for n in itertools.count(1)))

    def _stretches(self, advance: Callable[[T], None], amounts: Iterator[T]) -> Iterator[float]:
        while not self.ended:
            advance(next(amounts))
            yield self.time

    def _kind(self, conservative: bool) -> tuple[tuple[str, ...], int]:
        if conservative:
            return self._variables, lib.RIFFLE_CONSERVATIVE
        return self._primitive, lib.RIFFLE_PRIMITIVE

    def fields(self, *, conservative: bool = False) -> Fields:
        """A copy of the primitive variables, or the conservative ones, by name."""
        return self._read_fields("get_state", *self._kind(conservative))

    def set_fields(self, fields: Mapping[str, ArrayLike], *, conservative: bool = False) -> None:
        """Replaces some or all of those. A state that is not physical is refused."""
        names, kind = self._kind(conservative)
        if unknown := [name for name in fields if name not in names]:
            raise ArgumentError(f"there is no field '{unknown[0]}', but {', '.join(names)}")
        if len(fields) < len(names):
            fields = {**self.fields(conservative=conservative), **fields}
        shape = (self._point_count,)
        rows = np.stack([spread(f"'{name}'", fields[name], shape, np.float64) for name in names])
        packed = np.empty(rows.size)
        for theirs, ours in self._pair(packed, rows):
            theirs[...] = ours
        self._connection.call("set_state", kind, pointer_to(packed), packed.size)

    @property
    def constants(self) -> Constants:
        return Constants(self)

    @property
    def monitors(self) -> tuple[str, ...]:
        """The names of those that make a table, such as "fluidforce-wall"."""
        return _list(self._connection, "list_monitors")

    def monitor(self, name: str, *, latest: bool = False) -> Fields:
        """A copy of a monitor's columns, by name: every kept row, or those of its latest look."""
        with self._connection.held():
            table = self._connection.ask("get_monitor", "riffle_table", encode(name))
            count, width = table.latest_count if latest else table.row_count, table.column_count
            start = table.values + (table.row_count - count) * width
            rows = copy_of(start, np.float64, count, width)
            return dict(zip(texts_of(table.columns, width), rows.T, strict=True))

    def write(self, path: StrPath) -> None:
        """Saves the state as a .pyfrs."""
        self._connection.call("write", encode(path))
