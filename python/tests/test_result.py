from collections.abc import Iterator
from pathlib import Path

import box
import numpy as np
import pytest
from numpy.testing import assert_allclose

import riffle

RELEASED = Path(__file__).parents[2] / "tests/run/release-1.0"


@pytest.fixture(scope="module")
def result(tmp_path_factory: pytest.TempPathFactory) -> Iterator[riffle.Result]:
    path = tmp_path_factory.mktemp("result") / "shear.pyfrs"
    with box.case() as case:
        case.set_fields({"u": 3 * case.coordinates[:, 1]})
        case.write(path)
    with riffle.Result(box.mesh(), path) as opened:
        yield opened


def test_the_stored_values_lie_at_their_coordinates(result: riffle.Result) -> None:
    fields, density = result.fields(), box.density(result.coordinates)
    assert list(fields) == ["rho", "rhou", "rhov", "E"]
    assert_allclose(fields["rhou"], 3 * result.coordinates[:, 1] * density)
    assert (result.time, result.dims, result.blocks["tri"].order) == (0, 2, 2)
    assert "system = euler" in result.config


def test_a_grid_holds_the_fields_at_its_points(result: riffle.Result) -> None:
    grid, coarse = result.grid("vorticity"), result.grid(divisions=1)
    assert_allclose(grid.fields["Density"], box.density(grid.points))
    assert_allclose(grid.fields["Vorticity"], np.tile([0, 0, -3], (len(grid.points), 1)), atol=1e-9)
    assert sorted(np.diff(grid.offsets)) == [6] * 4 + [9] * 6
    assert sorted(coarse.cell_types) == [5] * 4 + [9] * 6
    with pytest.raises(riffle.ArgumentError, match="vorticity"):
        result.grid("vorticty")


def test_pyvista_integrates_and_probes(result: riffle.Result) -> None:
    pyvista = pytest.importorskip("pyvista")
    volume = result.grid().to_pyvista()
    wall = result.grid(boundaries="wall", divisions=1).to_pyvista()
    assert volume.integrate_data()["Area"] == pytest.approx(8)
    assert wall.integrate_data()["Length"] == pytest.approx(12)
    assert wall.cell_data["Boundary"].tolist() == [0] * 12
    points = np.random.default_rng(1).uniform(0, [4, 2, 0], (20, 3))
    assert_allclose(pyvista.PolyData(points).sample(volume)["Density"], box.density(points), 1e-5)


def test_files_of_an_earlier_release() -> None:
    state = riffle.Result(RELEASED / "mesh.pyfrm", RELEASED / "out-1.pyfrs")
    average = riffle.Result(RELEASED / "mesh.pyfrm", RELEASED / "average-1.pyfrs")
    fields, means = state.fields(), average.fields()
    assert "grad_E_y" in fields and list(means) == ["avg-u", "avg-uu", "std-u", "std-uu"]
    # The average is over the 0.02 that follow the state.
    assert_allclose(means["avg-u"], fields["rhou"] / fields["rho"], atol=0.02)
    with pytest.raises(riffle.ArgumentError, match="mesh"):
        riffle.Result(box.mesh(), RELEASED / "out-1.pyfrs")
