"""The cases of the performance table, and how to make their files."""

import configparser
import lzma
import subprocess
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Case:
    name: str
    mesh: str  # boxmesh's arguments, or a folder of the PyFR test cases
    steps: int  # in each of three timed runs; 0 times the whole run, with its plugins
    edits: dict[str, str] = field(default_factory=dict)  # "section.key" to value
    rivals: tuple[str, ...] = ("cuda",)

    @property
    def public(self) -> bool:
        return " " not in self.mesh


def order(p: int) -> dict[str, str]:
    return {"solver.order": str(p)}


def until(t: float) -> dict[str, str]:
    return {"solver-time-integrator.tend": str(t)}


def split_form(flux: str) -> dict[str, str]:
    return {
        "solver.volume-flux": flux,
        "solver-elements-hex.soln-pts": "gauss-legendre-lobatto",
        "solver-interfaces-quad.flux-pts": "gauss-legendre-lobatto",
    }


WALLS = {"soln-bcs-wall.type": "no-slp-adia-wall"}
VREMAN = {"solver.subgrid-model": "vreman"}
LES = VREMAN | {"soln-bcs-wall.type": "modelled-isot-wall", "soln-bcs-wall.cpTw": "3.5*p0"}
SINGLE = {"backend.precision": "single"}

GPU = [
    Case("hex48", "hex 48", 20),
    Case("hex48-single", "hex 48", 40, SINGLE),
    Case("hex32-p4", "hex 32", 30, order(4)),
    Case("hex48-warped", "--warp 0.2 --seed 1 hex 48", 20),
    Case("tet32", "tet 32", 20),
    Case("pri32", "pri 32", 30),
    Case("hex64-p1", "hex 64", 40, order(1)),
    Case("hex48-p2", "hex 48", 30, order(2)),
    Case("hex24-p5", "hex 24", 20, order(5)),
    Case("hex20-p6", "hex 20", 20, order(6)),
    Case("hex32-antialiased", "hex 32", 15, {"solver.anti-alias": "flux"}),
    Case("tet20-p5", "tet 20", 15, order(5)),
    Case("vortex", "2d-euler-vortex", 2000),
    Case("shock-tube", "2d-viscous-shock-tube", 50),
    Case("taylor-green", "3d-taylor-green", 0, until(1)),
    Case("aerofoil", "3d-triangular-aerofoil", 0, until(0.02)),
    Case("double-mach", "2d-double-mach-reflection", 0, until(0.01)),
    Case("hex48-kennedy-gruber", "hex 48", 20, split_form("kennedy-gruber"), ()),
    Case("hex48-ranocha", "hex 48", 20, split_form("ranocha"), ()),
    Case("hex48-walls", "--walls hex 48", 20, WALLS, ()),
    Case("hex48-vreman", "hex 48", 20, VREMAN, ()),
    Case("hex48-les", "--walls hex 48", 20, LES, ()),
    Case("hex48-single-walls", "--walls hex 48", 40, SINGLE | WALLS, ()),
    Case("hex48-single-les", "--walls hex 48", 40, SINGLE | LES, ()),
    Case("tet32-walls", "--walls tet 32", 20, WALLS, ()),
    Case("tet32-les", "--walls tet 32", 20, LES, ()),
    Case("hex104", "hex 104", 3, rivals=()),
]

CPU = [
    Case("hex16", "hex 16", 20, rivals=("openmp", "opencl")),
    Case("hex16-vreman", "hex 16", 20, VREMAN, ()),
    Case("hex16-walls", "--walls hex 16", 20, WALLS, ()),
    Case("hex16-les", "--walls hex 16", 20, LES, ()),
    Case("tet10", "tet 10", 30, rivals=("openmp", "opencl")),
    Case("tet8-p5", "tet 8", 5, order(5), ("openmp",)),
    Case("couette", "2d-couette-flow", 200, rivals=("opencl",)),
]


def write_mesh(case: Case, build: Path, public: Path, path: Path) -> None:
    gmsh = path.with_suffix(".msh")
    if case.public:
        source = next((public / case.mesh).glob("*.msh*"))
        content = source.read_bytes()
        gmsh.write_bytes(lzma.decompress(content) if source.suffix == ".xz" else content)
    else:
        subprocess.run([build / "bench/boxmesh", *case.mesh.split(), gmsh], check=True)
    subprocess.run([build / "riffle", "import", gmsh, path], check=True, stdout=subprocess.PIPE)
    gmsh.unlink()


def write_config(case: Case, public: Path, path: Path) -> None:
    config = configparser.RawConfigParser(inline_comment_prefixes=";")
    config.optionxform = str  # type: ignore[assignment, method-assign]
    box = Path(__file__).with_name("taylor-green.ini")
    config.read(next((public / case.mesh).glob("*.ini")) if case.public else box)
    for name, value in case.edits.items():
        section, key = name.split(".")
        config.read_dict({section: {key: value}})
    for section in config.sections():
        if case.steps and section.startswith("soln-plugin"):
            config.remove_section(section)
    with path.open("w") as out:
        config.write(out)


def prepare(case: Case, build: Path, public: Path, folder: Path) -> None:
    """Leaves mesh.pyfrm and case.ini in the folder, unless they are there."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "mesh.pyfrm").exists():
        write_mesh(case, build, public, folder / "mesh.pyfrm")
    write_config(case, public, folder / "case.ini")
