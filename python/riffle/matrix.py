"""What a context keeps on its device."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._handles import Handle
from ._library import ffi
from ._marshal import dense, pointer_to, sized, spread
from .errors import ArgumentError


class View(Handle):
    """Chosen entries of a matrix, with all their variables. See `Matrix.view`."""

    cells: tuple[int, ...]
    points: int


class Matrix(Handle):
    """An array on the device. See `Context.matrix`.

    Its shape is `cells`, which hold `elements` in all, then `vars` and `points` if it was made
    with those.
    """

    def _shaped(
        self, cells: tuple[int, ...], vars: int | None, points: int | None, dtype: np.dtype[Any]
    ) -> "Matrix":
        self._axes = vars, points
        self.cells, self.dtype = cells, dtype
        self.shape = (*cells, *(count for count in self._axes if count is not None))
        self.elements, self.vars, self.points = math.prod(cells), vars or 1, points or 1
        return self

    def __repr__(self) -> str:
        return f"<riffle.Matrix of {self.dtype}, shape {self.shape}>"

    def read(self) -> NDArray[Any]:
        """Waits for queued work, and copies the contents to a new array."""
        array = np.empty(self.shape, self.dtype)
        self._session.call(self._session.api.matrix_download, self._pointer, pointer_to(array))
        return array

    def write(self, data: ArrayLike) -> None:
        """Waits for queued work, and replaces the contents. `data` is broadcast to the shape."""
        array = spread("the array", data, self.shape, self.dtype)
        self._session.call(self._session.api.matrix_upload, self._pointer, pointer_to(array))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a matrix reaches the host only as a copy")
        return np.asarray(self.read(), dtype)

    def slice(
        self,
        *,
        elements: range | None = None,
        vars: range | None = None,
        points: range | None = None,
    ) -> "Matrix":
        """A matrix that shares a part of this one's memory."""
        spans = [
            range(whole) if part is None else part
            for part, whole in ((points, self.points), (vars, self.vars), (elements, self.elements))
        ]
        if any(span.step != 1 or span.start < 0 for span in spans):
            raise ArgumentError("a slice takes ranges with a step of 1, from 0 or later")
        api, ranges = self._session.api, [(span.start, len(span)) for span in spans]
        part = self._session.create(
            Matrix, api.matrix_destroy, api.matrix_slice, self._pointer, *ranges
        )
        cells = self.cells if elements is None else (len(elements),)
        kept_vars, kept_points = self._axes[0] and len(spans[1]), self._axes[1] and len(spans[0])
        return part._shaped(cells, kept_vars, kept_points, self.dtype)

    def view(self, elements: ArrayLike, points: ArrayLike | None = None) -> View:
        """The entries at these indices.

        Without `points`, it has an element for each index. With them, the two arrays are broadcast
        together, and their last axis is the view's points.
        """
        indices = [dense(elements, np.int64)]
        if points is not None:
            both = np.broadcast_arrays(np.atleast_1d(indices[0]), dense(points, np.int32))
            indices = [np.ascontiguousarray(array) for array in both]
        shape = indices[0].shape
        cells, count = (shape, 1) if points is None else (shape[:-1], shape[-1])
        if not count:
            raise ArgumentError("a view needs at least one point")
        desc = sized(
            "riffle_view_desc",
            matrix=self._pointer,
            points=count,
            elements=math.prod(cells),
            element_indices=pointer_to(indices[0]),
            point_indices=ffi.NULL if points is None else pointer_to(indices[1]),
        )
        session, api = self._session, self._session.api
        view = session.create(View, api.view_destroy, api.view_create, session.context, desc)
        view.cells, view.points = cells, count
        return view


class Faces(Handle):
    """Where each face of each element keeps its values in a buffer. See `Context.faces`."""

    elements: int


class Sparse(Handle):
    """A sparse matrix, for `Context.product`. See `Context.sparse`."""
