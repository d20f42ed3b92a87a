import math
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import riffle

DTYPES = st.sampled_from(["f4", "f8", "i4", "i8", "u4"])
CELLS = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5)
AXIS = st.none() | st.integers(1, 4)


@given(st.data(), DTYPES, CELLS, AXIS, AXIS, st.sampled_from(["C", "F", "reversed", "swapped"]))
def test_any_array_comes_back(
    context: riffle.Context,
    data: st.DataObject,
    dtype: str,
    cells: tuple[int, ...],
    vars: int | None,
    points: int | None,
    layout: str,
) -> None:
    shape = cells + tuple(n for n in (vars, points) if n)
    array = data.draw(arrays.arrays(dtype, shape))
    stored = {
        "C": array,
        "F": np.array(array, order="F"),
        "reversed": np.flip(np.flip(array).copy()),
        "swapped": array.astype(array.dtype.newbyteorder()),
    }[layout]
    made = context.matrix(stored, vars=vars, points=points, dtype=dtype)
    written = context.zeros(cells, vars=vars, points=points, dtype=dtype)
    assert not written.read().any()
    written.write(stored)
    for matrix in made, written:
        assert (matrix.shape, matrix.dtype, matrix.elements) == (shape, dtype, math.prod(cells))
        assert np.asarray(matrix).tobytes() == array.tobytes()


@given(st.data(), arrays.array_shapes(min_dims=3, max_dims=3, max_side=11))
def test_a_slice_shares_what_numpy_would(
    context: riffle.Context, data: st.DataObject, shape: tuple[int, int, int]
) -> None:
    array: Any = np.arange(math.prod(shape), dtype=float).reshape(shape)
    whole = context.matrix(array, vars=shape[1], points=shape[2])
    starts = [data.draw(st.integers(0, n - 1)) for n in shape]
    spans = [range(a, data.draw(st.integers(a + 1, n))) for a, n in zip(starts, shape, strict=True)]
    part = whole.slice(elements=spans[0], vars=spans[1], points=spans[2])
    np.testing.assert_array_equal(part.read(), array[np.ix_(*spans)])
    part.write(-1)
    array[np.ix_(*spans)] = -1
    np.testing.assert_array_equal(whole.read(), array)


@given(st.lists(st.integers(-(2**33), 2**33), min_size=1), st.sampled_from(["i4", "u4"]))
def test_integers_fit_or_are_refused(context: riffle.Context, given: list[int], dtype: str) -> None:
    if np.iinfo(dtype).min <= min(given) and max(given) <= np.iinfo(dtype).max:
        assert context.matrix(given, dtype=dtype).read().tolist() == given
    else:
        with pytest.raises(riffle.ArgumentError, match="does not fit"):
            context.matrix(given, dtype=dtype)


def test_reals_take_the_precision_and_integers_stay() -> None:
    single = riffle.Context("single")
    kinds = {"f8": "f4", "f2": "f4", "?": "i4", "u1": "i4", "i8": "i8", "u4": "u4"}
    assert {kind: single.matrix(np.ones(2, kind)).dtype for kind in kinds} == kinds


def test_memory_is_counted_and_given_back(context: riffle.Context) -> None:
    before = context.device.allocated_bytes
    matrix = context.zeros(1000)
    assert context.device.allocated_bytes >= before + 8000
    del matrix
    assert context.device.allocated_bytes == before


def test_the_device_is_among_those_listed(context: riffle.Context) -> None:
    assert context.device.name in [device.name for device in riffle.devices()]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda c: c.matrix([1j]), "complex128 cannot be taken"),
        (lambda c: c.matrix(["1"]), "cannot be taken"),
        (lambda c: c.matrix([0.5], dtype="i4"), "cannot be taken as int32"),
        (lambda c: c.matrix([1], dtype="i2"), "int16, not one of"),
        (lambda c: c.matrix(np.ones((2, 3)), vars=2), r"does not end in \(2,\)"),
        (lambda c: c.matrix(np.ones(3), vars=1, points=3), "does not end in"),
        (lambda c: c.zeros(2, points=0), "at least 1"),
        (lambda c: c.zeros((-1, -1)), "negative"),
        (lambda c: c.zeros(3).write([1, 2]), r"shape \(2,\), not \(3,\)"),
        (lambda c: c.zeros(3).slice(elements=range(2, 5)), "element"),
        (lambda c: c.zeros(3).slice(elements=range(0, 3, 2)), "step of 1"),
        (lambda c: c.zeros(3).view([3]), "3"),
        (lambda c: c.zeros(3).view([-1]), "-1"),
        (lambda c: c.zeros(3).view([0.5]), "cannot be taken"),
        (lambda c: c.operator([1, 2]), "2 axes"),
        (lambda c: c.operator([[1]]).write(2), "constant"),
        (lambda c: c.faces([0, 1]), "not .elements"),
        (lambda c: c.faces([[0, 2]], 2, permutations=[[0]]), "rows of 2"),
        (lambda c: c.copy(c.zeros(1), riffle.Context().zeros(1)), "another context"),
        (lambda c: riffle.Context(devise_type="cpu"), "devise-type"),
        (lambda c: type(c)("half"), "double, single"),
    ],
)
def test_mistakes_are_named(context: riffle.Context, mistake: Any, message: str) -> None:
    with pytest.raises(riffle.ArgumentError, match=message):
        mistake(context)


def test_each_status_has_its_exception(context: riffle.Context) -> None:
    with pytest.raises(MemoryError):
        context.zeros(2**30, vars=2**10)
    with pytest.raises(riffle.LoadError, match="no backend 'absent'"):
        riffle.Context(backend="absent")
    with pytest.raises(riffle.NoDeviceError, match="no such device"):
        riffle.Context(device_id="no such device")
