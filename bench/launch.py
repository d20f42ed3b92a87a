"""What a launch costs from Python, in Riffle and in PyOpenCL, on one device.

usage: launch.py [ROUNDS]    with riffle and pyopencl installed

The kernel is too small to take any time. PyOpenCL has its quickest way for each row: arguments set
beforehand, or scalars' types declared. The two take turns, and each figure is a median of rounds:
first by the wall clock until the work is done, and then of the calling thread's time.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl

import riffle

ITEMS, LAUNCHES, CHILDREN = 64, 1000, 10
Rows = dict[str, Callable[[], object]]


def riffle_rows(context: riffle.Context, x: riffle.Matrix) -> Rows:
    kernel = context.pointwise("x[0] += a;", x=riffle.inout(x), a=1)
    meta = context.ordered(*[kernel] * CHILDREN)
    return {
        "A launch": lambda: kernel(),
        "With a new scalar": lambda: kernel(a=1.0),
        "With its event": lambda: kernel.launch(),
        "And a wait for it": lambda: kernel.launch().wait(),
        f"{CHILDREN} in a row": lambda: meta(),
    }


def pyopencl_rows(queue: Any, x: Any) -> Rows:
    source = "kernel void add(global float *x, float a) { x[get_global_id(0)] += a; }"
    kernel = cl.Program(queue.context, source).build().add
    kernel.set_scalar_arg_dtypes([None, np.float32])
    kernel.set_args(x, 1.0)
    enqueue, size = cl.enqueue_nd_range_kernel, (ITEMS,)

    def several() -> None:
        for _ in range(CHILDREN):
            enqueue(queue, kernel, size, None)

    return {
        "A launch": lambda: enqueue(queue, kernel, size, None),
        "With a new scalar": lambda: kernel(queue, size, None, x, 1.0),
        "With its event": lambda: enqueue(queue, kernel, size, None),
        "And a wait for it": lambda: enqueue(queue, kernel, size, None).wait(),
        f"{CHILDREN} in a row": several,
    }


def microseconds(launch: Callable[[], object], finish: Callable[[], None]) -> list[float]:
    clocks = [time.perf_counter, time.thread_time]
    starts = [clock() for clock in clocks]
    for _ in range(LAUNCHES):
        launch()
    finish()
    return [(clock() - start) / LAUNCHES * 1e6 for clock, start in zip(clocks, starts, strict=True)]


def main(rounds: int) -> None:
    context = riffle.Context("single")
    device = context.device
    # PyOpenCL's wheel has a loader of its own, which may find other platforms, in another order.
    platforms = [p for p in cl.get_platforms() if p.name.strip() == device.platform]
    if not platforms:
        sys.exit(f"PyOpenCL lacks {device.platform}; name its library in OCL_ICD_VENDORS")
    same = platforms[0].get_devices()[device.device_index]
    assert same.name.strip() == device.name, "the two have different devices"
    queue = cl.CommandQueue(cl.Context([same]))
    x = context.zeros(ITEMS)
    host = x.read()
    buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=host)
    sides = {context.finish: riffle_rows(context, x), queue.finish: pyopencl_rows(queue, buffer)}

    print(f"{device.name}; Riffle {riffle.__version__}, PyOpenCL {cl.VERSION_TEXT}\n")
    print("| Microseconds | Riffle | PyOpenCL | Ratio | Riffle's thread | PyOpenCL's | Ratio |")
    print("|---|" + "--:|" * 6)
    for name in sides[context.finish]:
        times = [
            [microseconds(rows[name], finish) for finish, rows in sides.items()]
            for _ in range(rounds + 1)
        ]
        medians = np.median(times[1:], axis=0).T
        print(f"| {name} |", *(f"{a:.2f} | {b:.2f} | {a / b:.2f} |" for a, b in medians))

    cl.enqueue_copy(queue, host, buffer)
    assert host[0] > 0 and np.array_equal(x.read(), host), "the two did different work"


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 21)
