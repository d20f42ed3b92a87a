import copy
import gc
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import riffle


def counter(context: riffle.Context, x: riffle.Matrix) -> riffle.Kernel:
    return context.pointwise("x[0] = a*x[0] + b;", x=riffle.inout(x), a=1, b=1)


def tangle(context: riffle.Context) -> tuple[riffle.Matrix, list[Any]]:
    """A matrix that will hold 1, and one of each handle that has a part in that."""
    whole = context.zeros(2)
    part = whole.slice(elements=range(1))
    kernel = counter(context, part)
    meta, gate = context.ordered(kernel), context.event()
    handles = [whole, part, part.view([0]), context.faces([[0]]), kernel, meta, gate]
    return whole.slice(elements=range(1)), [*handles, meta.launch(gate)]


@settings(max_examples=50)
@given(st.permutations(range(8)), st.sets(st.integers(0, 7), max_size=2))
def test_any_order_of_freeing(context: riffle.Context, order: list[int], cyclic: set[int]) -> None:
    gc.collect()
    before = context.device.allocated_bytes
    witness, handles = tangle(context)
    for index in order:
        if index in cyclic:
            cycle = [handles[index]]
            cycle.append(cycle)
            del cycle
        handles[index] = None
    gc.collect()
    assert witness.read() == 1
    del witness
    assert context.device.allocated_bytes == before


def test_handles_outlive_their_context_object() -> None:
    witness, handles = tangle(riffle.Context())
    gc.collect()
    handles[-2].signal()
    handles[-3]()
    assert witness.read() == 2


def test_nothing_works_after_close() -> None:
    with riffle.Context() as context:
        witness, (*_, meta, gate, done) = tangle(context)
    context.close()
    for use in witness.read, meta, meta.launch, gate.signal, done.wait, context.event:
        with pytest.raises(riffle.ArgumentError, match="closed"):
            use()


def test_a_finalizer_that_comes_late_still_has_its_matrix(context: riffle.Context) -> None:
    saved = []

    class Late:
        def __init__(self, matrix: riffle.Matrix) -> None:
            self.matrix, self.itself = matrix, self

        def __del__(self) -> None:
            saved.append(self.matrix)

    Late(context.matrix([3.0]))
    gc.collect()
    assert saved[0].read() == 3


def test_a_call_from_within_a_call_is_refused(context: riffle.Context) -> None:
    class Meddler(int):
        def __float__(self) -> float:
            return context.zeros(1).read()[0]

    with pytest.raises(riffle.ArgumentError, match="mid-call"):
        counter(context, context.zeros(1))(a=Meddler())


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_handle_has_one_owner(context: riffle.Context, duplicate: Any) -> None:
    for original in context.event(), context.zeros(1):
        with pytest.raises(TypeError, match="cannot pickle"):
            duplicate(original)


def test_threads_share_a_context_while_the_collector_runs(context: riffle.Context) -> None:
    def work(number: int) -> float:
        x = context.zeros(1)
        for _ in range(200):
            litter: list[Any] = [counter(context, x).launch(), context.zeros(1)]
            litter.append(litter)
            with pytest.raises(riffle.ArgumentError, match=f"name{number}"):
                counter(context, x).bind(**{f"name{number}": 1})
        return x.read()[0]

    gc.collect()
    before, thresholds = context.device.allocated_bytes, gc.get_threshold()
    gc.set_threshold(5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(work, range(4))) == [200] * 4
    finally:
        gc.set_threshold(*thresholds)
    gc.collect()
    assert context.device.allocated_bytes == before


def test_exit_and_fork_with_work_held(run_script: Callable[..., str]) -> None:
    script = """if True:
        import os, sys, warnings, riffle
        warnings.filterwarnings("ignore", ".*fork")
        context = riffle.Context()
        x, gate = context.zeros(1), context.event()
        done = context.pointwise("x[0] = a*x[0] + b;", x=riffle.inout(x), a=1, b=1).launch(gate)
        x.itself = x
        if not os.fork():
            try:
                done.wait()
            except riffle.ArgumentError:
                sys.exit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run_script(script) == "7\n"
