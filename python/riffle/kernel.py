"""Work that can be queued."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._handles import Handle
from ._library import text_of
from ._marshal import pointer_to
from .matrix import Matrix


class Kernel(Handle, _core.Kernel):
    """Compiled work with its matrices. Calling it queues a run, and does not wait."""

    def swap(self, a: Matrix, b: Matrix) -> None:
        """In later runs, uses each of two like matrices wherever it used the other."""
        session = self._session
        swap = session.extension("rebind").swap
        session.call(swap, self._pointer, a._in(session), b._in(session))

    @property
    def provider(self) -> str:
        """What built it, such as "fused" or "clblast"."""
        describe, kind = self._session.api.kernel_info, "riffle_kernel_info"
        return self._session.ask(describe, self._pointer, kind, lambda info: text_of(info.provider))


class Reduction(Kernel):
    """A kernel whose runs give sums or extremes. See `Context.reduce`."""

    _outputs: Mapping[str, int | None]

    def read(self) -> dict[str, NDArray[np.float64]]:
        """Waits for the latest run, and gives each output: an array if it was given a length."""
        values = np.empty(sum(count or 1 for count in self._outputs.values()))
        read = self._session.extension("reduce").read
        self._session.call(read, self._pointer, len(values), pointer_to(values))
        results = {}
        for name, count in self._outputs.items():
            results[name], values = values[:count] if count else values[0], values[count or 1 :]
        return results
