import inspect
import threading
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import riffle
from riffle import Field, stage


def random(*shape: int) -> Any:
    return np.random.default_rng(shape).normal(size=shape)


def test_every_scope_of_a_pointwise_kernel(context: riffle.Context) -> None:
    u, e, p, t = random(7, 4, 3), random(7), random(1, 3), random(2, 2, 5)
    result = context.zeros(7, vars=2, points=3)
    kernel = context.pointwise(
        "r[0] = twice(u[1][0])*a + e[0] + p[0] + n/2; r[1] = c(2, 1) + t(4, 1, 0) + ONE;",
        prelude='#include "one.h"\nreal twice(real x) { return 2*x; }',
        headers={"one.h": "#define ONE 1"},
        r=riffle.out(result),
        u=riffle.grouped(context.matrix(u, vars=4, points=3), 2),
        e=riffle.per_element(context.matrix(e)),
        p=riffle.per_point(context.matrix(p, points=3)),
        c=riffle.column(context.matrix(u, vars=4, points=3)),
        t=riffle.table(context.matrix(t, vars=2, points=5)),
        a=1,
        n=np.int32(3),
    )
    kernel(a=0.5, n=7)
    assert_allclose(result.read()[:, 0], u[:, 2] + e[:, None] + p + 3)
    assert_allclose(result.read()[:, 1].T, [u[:, 1, 2] + t[0, 1, 4] + 1] * 3)


def test_the_last_axis_of_a_grid_is_x(context: riffle.Context) -> None:
    u = random(3, 4, 5)
    old, new = context.matrix(u), context.zeros(u.shape)
    move = context.pointwise(
        "new[0] = old(0, 0, 1, 1, 1);",
        old=riffle.shifted(old),
        new=riffle.out(new),
        edges=("periodic", "zero", "nearest"),
    )
    for target in new, old:
        move()
        move.swap(old, new)
        u = np.pad(np.roll(u, -1, 2), ((0, 0), (0, 1), (0, 0)))[[1, 2, 2], 1:]
        assert_array_equal(target.read(), u)


def test_views_gather_and_add(context: riffle.Context) -> None:
    u, total = random(4, 3), context.zeros(2)
    elements, points, owners = np.array([[3], [0], [3]]), np.array([2, 1]), [[0, 1], [1, 1], [0, 1]]
    picked = context.matrix(u, points=3).view(elements, points)
    context.pointwise("s[0] = u[0];", u=picked, s=riffle.add(total.view(owners, 0)))()
    assert_allclose(total.read(), np.bincount(np.ravel(owners), u[elements, points].ravel()))


def test_reductions(context: riffle.Context) -> None:
    u = random(50, 2)
    reduction = context.reduce(
        {"top": ("max", "a*u[v]", 2), "norm": ("sum", "u[0]*u[0]"), "big": ("any", "u[1] > 9")},
        u=context.matrix(u, vars=2),
        a=1,
    )
    reduction(a=2)
    results = reduction.read()
    assert_array_equal(results["top"], 2 * u.max(0))
    assert (results["norm"], results["big"]) == (pytest.approx(u[:, 0] @ u[:, 0]), 0)


def test_products_sums_and_copies() -> None:
    context = riffle.Context(gemm="generated")
    a, b = random(2, 3), random(5, 3)
    c, d = context.matrix(np.ones((5, 2)), points=2), context.zeros(5, points=2)
    product = context.product(context.operator(a), context.matrix(b, points=3), c, 2, 3)
    assert product.provider == "generated"
    context.ordered(product, context.copy(d, c), context.axnpby((1, d), (1, c)))(a1=4)
    assert_allclose(d.read(), 5 * (2 * b @ a.T + 3))


def test_a_sparse_product(context: riffle.Context) -> None:
    rows: Any = SimpleNamespace(shape=(2, 3), indptr=[0, 1, 3], indices=[2, 0, 1], data=[2, 3, 4])
    y = context.zeros(2)
    context.product(context.sparse(rows), context.matrix([1.0, 10, 100]), y)()
    assert y.read().tolist() == [200, 43]
    rows.indptr = [0, 1, 4]
    with pytest.raises(riffle.ArgumentError, match="reach past"):
        context.sparse(rows)


def test_every_stage_of_an_element_kernel(context: riffle.Context) -> None:
    u, given, trace, lift = random(3, 4), random(12), random(4, 4), random(4, 4).T
    offsets = np.array([[4, 2], [0, -1], [8, 6]])
    faces = context.faces(offsets, 2, permutations=[[1, 0]], permutation=[0, 1])
    state, buffer = context.matrix(u, points=4), context.zeros(12)
    total, least, most = (context.zeros(3) for _ in range(3))
    kernel = context.element(
        stage.apply(context.operator(trace), "u", "mine"),
        stage.scatter("mine", buffer),
        stage.gather(context.matrix(given), "theirs"),
        stage.body("jump[0] = scale*(theirs[0] - mine[0]) + n/2;", "mine, theirs", "jump"),
        stage.apply_add(context.operator(lift), "jump", "u"),
        stage.sum("u", "total"),
        stage.min("u", "least"),
        stage.max("u", "most"),
        u=state,
        total=total,
        least=least,
        most=most,
        mine=Field(faces),
        theirs=Field(faces),
        jump=Field(faces),
        scale=1,
        n=np.int32(3),
    )
    kernel(scale=0.5)

    places, active = np.repeat(offsets, 2, 1) + [0, 1, 1, 0], np.repeat(offsets >= 0, 2, 1)
    mine = u @ trace.T
    expected = u + (active * (0.5 * (given[places] - mine) + 1)) @ lift.T
    assert kernel.provider == "fused"
    assert_allclose(buffer.read()[places[active]], mine[active])
    assert_allclose(state.read(), expected)
    for matrix, reduce in (total, np.sum), (least, np.min), (most, np.max):
        assert_allclose(matrix.read(), reduce(expected, axis=1))


def test_a_loop_of_stages(context: riffle.Context) -> None:
    x = context.matrix([1.0, 3, 100])
    double = "y[0] *= y[0] < 20 ? 2 : 1; more[0] = y[0] < 20;"
    context.element(
        stage.body("y[0] = x[0]; more[0] = 1;", "x", "y, more"),
        stage.loop(stage.body(double, "y", "y, more"), turns=4, condition="more"),
        stage.body("x[0] = y[0];", "y", "x"),
        x=x,
        y=Field(1),
        more=Field(1),
    )()
    assert x.read().tolist() == [16, 24, 100]


def affine(context: riffle.Context, x: riffle.Matrix, a: int, b: int) -> riffle.Kernel:
    return context.pointwise("x[0] = a*x[0] + b;", x=riffle.inout(x), a=a, b=b)


@pytest.fixture(scope="module")
def loose() -> riffle.Context:
    return riffle.Context(out_of_order=True)


MAPS = st.tuples(st.integers(-2, 2), st.integers(-9, 9))
TREES = st.recursive(MAPS, lambda inner: st.lists(inner, min_size=1, max_size=3), max_leaves=8)


@given(st.lists(TREES, min_size=1, max_size=3))
def test_meta_kernels_nest(loose: riffle.Context, trees: list[Any]) -> None:
    def build(tree: Any, x: riffle.Matrix) -> riffle.Kernel:
        if isinstance(tree, tuple):
            return affine(loose, x, *tree)
        return loose.ordered(*(build(child, x) for child in tree))

    def evaluate(tree: Any, x: int) -> int:
        if isinstance(tree, tuple):
            return tree[0] * x + tree[1]
        for child in tree:
            x = evaluate(child, x)
        return x

    states = [loose.matrix([1.0]) for _ in trees]
    kernel = loose.unordered(*map(build, trees, states))
    kernel.launch(kernel.launch()).wait()
    assert [x.read()[0] for x in states] == [evaluate([tree, tree], 1) for tree in trees]


def test_a_gate_holds_a_run_until_another_thread_opens_it(context: riffle.Context) -> None:
    x, gate = context.matrix([1.0]), context.event()
    done = affine(context, x, 2, 0).launch(gate, b=3)
    assert not done.done
    with pytest.raises(riffle.ArgumentError, match="signal"):
        x.read()
    opener = threading.Timer(0.05, gate.signal)
    opener.start()
    done.wait()
    opener.join()
    assert done.done and x.read() == 5
    with pytest.raises(riffle.ArgumentError, match="only one"):
        gate.signal()


def test_a_build_error_cites_the_callers_line(context: riffle.Context) -> None:
    line = inspect.stack()[0].lineno + 3
    body = """
        x[0] = 1;
        x[0] += undeclared;
    """
    with pytest.raises(riffle.BuildError, match=rf"test_kernels.py:{line}:.*undeclared"):
        context.pointwise(body, x=riffle.out(context.zeros(1)))
    with pytest.raises(riffle.BuildError, match=r"made:2:.*undeclared"):
        context.pointwise(body.lstrip() + str(line) + ";", name="made", x=context.zeros(1))


def test_the_compilers_warnings_are_pythons(context: riffle.Context) -> None:
    with pytest.warns(riffle.RiffleWarning, match="take care") as caught:
        context.pointwise(";", prelude="#warning take care", cells=1)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("mistake", "kind", "message"),
    [
        (lambda c, x: c.pointwise(";", x=np.ones(2)), TypeError, "make a matrix"),
        (lambda c, x: c.pointwise(";", x=riffle.out(x.read())), TypeError, "'x' must be a matrix"),
        (lambda c, x: c.pointwise(";", a=1), ValueError, "give `cells`"),
        (lambda c, x: c.pointwise(";", x=x, y=c.zeros(3)), ValueError, "'y'"),
        (lambda c, x: c.pointwise(";", x=x, edges="round"), ValueError, "nearest, periodic"),
        (lambda c, x: c.pointwise("x[0] = 1;\0", x=x), ValueError, "null character"),
        (lambda c, x: c.element(stage.sum("x", "y"), x=x), ValueError, "'y'"),
        (lambda c, x: c.element(stage.apply(x.read(), "x", "x"), x=x), TypeError, "ndarray"),
        (lambda c, x: c.ordered([affine(c, x, 1, 1)]), TypeError, "not list"),
        (lambda c, x: c.ordered(x), TypeError, "riffle_kernel"),
        (lambda c, x: affine(c, x, 1, 1)(c=1), ValueError, "'c'"),
        (lambda c, x: c.copy(x, c.zeros(1))(a="1"), TypeError, "real number"),
        (lambda c, x: c.copy(x, c.zeros(1))(x), TypeError, "only scalars"),
        (lambda c, x: affine(c, x, 1, 1).launch(x), TypeError, "wait for events"),
        (lambda c, x: affine(c, x, 1, 1).launch(riffle.Context().event()), ValueError, "another"),
        (lambda c, x: type(x)(), TypeError, "cannot create"),
    ],
)
def test_mistakes_are_named(context: riffle.Context, mistake: Any, kind: Any, message: str) -> None:
    with pytest.raises(kind, match=message):
        mistake(context, context.zeros(1))
