import copy
import gc
import logging
import shutil
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import box
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import riffle


@pytest.fixture(scope="module")
def endless() -> Iterator[riffle.Case]:
    with box.case(box.config(tend="inf"), history=0) as case:
        yield case


def test_fields_lie_at_their_coordinates() -> None:
    with box.case() as case:
        assert_allclose(case.fields()["rho"], box.density(case.coordinates))
        assert_allclose(case.fields(conservative=True)["E"], 2.5)
        centres = {name: block.of(case.coordinates).mean(1) for name, block in case.blocks.items()}
        in_order = centres["quad"][np.argsort(case.blocks["quad"].numbers)]
        assert_allclose(in_order, np.argwhere(np.ones((3, 2))) + 0.5)
        assert centres["tri"].shape == (4, 2) and (centres["tri"][:, 0] > 3).all()


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.sets(st.sampled_from(["rho", "u", "v", "p"])))
def test_setting_some_fields_keeps_the_rest(endless: riffle.Case, seed: int, names: Any) -> None:
    before, random = endless.fields(), np.random.default_rng(seed)
    changes = {name: random.uniform(1, 2, before[name].shape) for name in sorted(names)}
    endless.set_fields(changes)
    after, conserved = endless.fields(), endless.fields(conservative=True)
    for name, expected in {**before, **changes}.items():
        assert_allclose(after[name], expected, rtol=1e-12)
    assert_allclose(conserved["rhov"], after["rho"] * after["v"])


@settings(max_examples=20)
@given(st.lists(st.tuples(st.floats(-1, 1), st.integers(1, 3)), min_size=1, max_size=4))
def test_a_constant_acts_from_the_next_step(endless: riffle.Case, moves: Any) -> None:
    endless.set_fields({"rho": 1, "u": 0, "v": 0, "p": 1})
    density = 1
    for rate, steps in moves:
        endless.constants["rate"] = rate
        endless.step(steps)
        density += rate * steps * 0.01
        assert dict(endless.constants) == {"gamma": 1.4, "rate": rate}
        assert_allclose(endless.monitor("integrate", latest=True)["int-mass"], [8 * density])
    assert_allclose(endless.fields()["rho"], density)


def test_a_loop_runs_to_the_end_and_leaves_whole_files(tmp_path: Path) -> None:
    config = box.config()
    config["soln-plugin-writer"] = {"dt-out": 1, "basename": "box-{n}"}
    case = riffle.Case(box.mesh(), config, folder=tmp_path / "new")
    assert list(case.every(steps=4)) == pytest.approx([0.04, 0.08, 0.1])
    assert (case.ended, case.steps, case.monitors) == (True, 10, ("integrate",))
    case.step()

    table = case.monitor("integrate")
    assert_allclose(table["t"], np.linspace(0, 0.1, 11))
    assert_allclose(table["int-mass"], box.MASS)
    stored = np.loadtxt(tmp_path / "new/totals.csv", delimiter=",", skiprows=1)
    assert_array_equal(stored.T, list(table.values()))
    assert riffle.Result(box.mesh(), tmp_path / "new/box-1.pyfrs").time == case.time


def test_two_cases_and_a_restart_agree(tmp_path: Path) -> None:
    with box.case() as whole, box.case() as halted:
        for case in whole, halted:
            case.set_fields({"u": 0.1})
        assert next(halted.every(time=0.05)) == pytest.approx(0.05)
        halted.write(tmp_path / "half.pyfrs")
        whole.run()
        with riffle.Case(box.mesh(), solution=tmp_path / "half.pyfrs", tables=False) as resumed:
            resumed.run()
            assert resumed.steps == 10
            assert_allclose(resumed.fields()["p"], whole.fields()["p"], rtol=1e-12)


def test_a_steady_case_converges_again_after_a_change() -> None:
    config = box.config()
    config["solver"]["order"] = 0
    config["solver-time-integrator"] = {"formulation": "steady"}
    config["solver-plugin-source"] = {}
    config["soln-bcs-wall"] = {"type": "sup-in-fa", "rho": "1 + rate", "u": 3, "v": 0, "p": 1}
    config["soln-ics"]["u"] = 3
    with box.case(config) as case:
        for rate in 0, 0.5:
            case.constants["rate"] = rate
            case.run()
            assert case.ended
            assert_allclose(case.fields()["rho"], 1 + rate, rtol=1e-6)


def test_a_lost_state_can_be_replaced() -> None:
    with box.case(box.config(tend="inf")) as case:
        case.constants["rate"] = -1000
        with pytest.raises(riffle.DivergedError):
            case.run(10)
        case.constants["rate"] = 0
        case.set_fields({"rho": 2, "u": 0, "v": 0, "p": 1})
        case.step(2)
        assert_allclose(case.fields()["rho"], 2)


def test_a_signals_exception_ends_a_run_between_steps(endless: riffle.Case) -> None:
    endless.set_fields({"rho": 1, "u": 0, "v": 0, "p": 1})
    endless.constants["rate"] = 0
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            endless.run()
    finally:
        signal.signal(signal.SIGALRM, usual)
    steps = endless.steps
    endless.step(3)
    assert endless.steps == steps + 3


def test_reports_are_logged_and_nothing_is_printed(caplog: Any, capfd: Any) -> None:
    with caplog.at_level(logging.INFO, "riffle"), box.case() as case:
        case.run()
    assert riffle.Context().device.name in caplog.text
    assert capfd.readouterr().out == ""


def test_what_a_case_gave_outlives_it() -> None:
    case = box.case()
    constants, fields, coordinates = case.constants, case.fields(), case.coordinates
    del case
    gc.collect()
    assert constants["gamma"] == 1.4
    del constants
    gc.collect()
    assert_allclose(fields["rho"], box.density(coordinates))


def test_a_closed_case_refuses() -> None:
    with box.case() as case:
        pass
    case.close()
    with pytest.raises(riffle.ArgumentError, match="closed"):
        case.step()


@pytest.mark.parametrize(
    ("mistake", "kind", "message"),
    [
        (lambda c: c.set_fields({"T": 1}), ValueError, "no field 'T', but rho, u, v, p"),
        (lambda c: c.set_fields({"u": [1, 2]}), ValueError, r"'u' has the shape \(2,\)"),
        (lambda c: c.set_fields({"p": -1}), ValueError, "p = -1"),
        (lambda c: c.constants.__setitem__("gamma", 2), ValueError, "adjustable"),
        (lambda c: c.constants["absent"], KeyError, "absent"),
        (lambda c: c.monitor("force"), ValueError, "integrate"),
        (lambda c: c.step(-1), ValueError, "step"),
        (lambda c: c.every(), ValueError, "either"),
        (lambda c: c.every(steps=0), ValueError, "at least 1"),
        (lambda c: copy.copy(c), TypeError, "copy"),
        (lambda c: box.case(box.config(shceme="rk4")), ValueError, "did you mean 'scheme'"),
        (lambda c: riffle.Case(box.mesh(), "[solver]\norder = 2\n"), ValueError, "config:1: "),
        (lambda c: box.case({"order": 2}), ValueError, "must be a dictionary"),
        (lambda c: riffle.Case("absent.msh", box.config()), riffle.Error, "absent.msh"),
        (lambda c: riffle.Case(riffle.Mesh([0, 1], []), box.config()), ValueError, "2 axes"),
    ],
)
def test_mistakes_are_named(endless: riffle.Case, mistake: Any, kind: Any, message: str) -> None:
    with pytest.raises(kind, match=message):
        mistake(endless)


def test_ranks_agree_with_one_process(run_script: Callable[..., str]) -> None:
    pytest.importorskip("mpi4py")
    if not shutil.which("mpirun") or not riffle.HAS_MPI:
        pytest.skip("there is no MPI")
    script = f"""if True:
        import sys
        sys.path.append({str(Path(__file__).parent)!r})
        import box, numpy as np
        from mpi4py import MPI

        def answer(comm):
            with box.case(comm=comm) as case:
                case.set_fields({{"u": case.coordinates[:, 1]/10}})
                for time in case.every(steps=2):
                    case.constants["rate"] = 14 - case.monitor("integrate")["int-mass"][-1]
                return np.column_stack([case.coordinates.round(9), case.fields()["p"]])

        world = MPI.COMM_WORLD
        pair = world.Split(world.rank == 0)
        parts = pair.allgather(answer(pair))
        whole, joined = (a[np.lexsort(a.T[1::-1])] for a in (answer(None), np.vstack(parts)))
        np.testing.assert_allclose(joined, whole, rtol=1e-12)
        counts = world.gather(len(parts))
        if counts:
            print(counts)
    """
    launcher = "mpirun --allow-run-as-root --oversubscribe --bind-to none -n 3".split()
    assert run_script(script, *launcher) == "[1, 2, 2]\n"
