"""What the validation studies share: their command line, running Riffle, and reporting."""

import argparse
import configparser
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parent.parent
TIME = "solver-time-integrator"

Changes = dict[str, dict[str, object] | None]


@dataclass
class Workshop:
    """Runs the programs of a build tree in a folder of results."""

    build: Path
    folder: Path

    def call(self, program: str, *arguments: object, quiet: bool = False) -> str:
        """If quiet, returns what the program would have printed."""
        return subprocess.run(
            [self.build.resolve() / program, *map(str, arguments)],
            cwd=self.folder,
            env={"RIFFLE_BACKEND_PATH": str(self.build.resolve() / ".libs"), **os.environ},
            stdout=subprocess.PIPE if quiet else None,
            text=True,
            check=True,
        ).stdout

    def mesh(self, geometry: Path, *arguments: object, dims: int = 2) -> Path:
        """Makes a mesh with gmsh."""
        mesh = self.folder.resolve() / "mesh.msh"
        command = ["gmsh", f"-{dims}", "-v", "2", *arguments, geometry, "-o", mesh]
        subprocess.run(list(map(str, command)), check=True)
        return mesh

    def configure(self, config: Path, changes: Changes) -> None:
        """Writes case.ini: a config with some keys changed. None removes a section."""
        parser = configparser.ConfigParser(interpolation=None)
        parser.optionxform = str  # type: ignore[assignment,method-assign]
        parser.read_string(config.read_text())
        for section, keys in changes.items():
            if keys is None:
                parser.remove_section(section)
            else:
                parser.read_dict({section: {key: str(value) for key, value in keys.items()}})
        with (self.folder / "case.ini").open("w") as file:
            parser.write(file)


def read_table(path: Path) -> dict[str, np.ndarray]:
    names, *rows = path.read_text().splitlines()
    numbers = np.loadtxt(rows, delimiter=",", ndmin=2)
    if not np.isfinite(numbers).all():
        raise ValueError(f"{path} holds a number that is not finite")
    return dict(zip(names.split(","), numbers.T, strict=True))


def compare(
    name: str, value: float, reference: float, tolerance: float, source: str = "published"
) -> bool:
    gap = value / reference - 1
    good = bool(abs(gap) <= tolerance)
    verdict = "within" if good else "OUTSIDE"
    print(
        f"{name:24}{value:<10.5g} {source} {reference:<9g}{gap:+7.2%}, "
        f"{verdict} {100 * tolerance:g}%"
    )
    return good


def main(
    description: str,
    run: Callable[[Workshop, argparse.Namespace], None],
    plot: Callable[[Path, Path], bool],
    options: dict[str, tuple[int | float | str, str]],
) -> None:
    """`options` are those of `run`, each with its default and its meaning."""
    parser = argparse.ArgumentParser(description=description)
    commands = parser.add_subparsers(dest="command", required=True)
    runner = commands.add_parser("run", help="compute, and leave the results in a folder")
    runner.add_argument("folder", type=Path)
    runner.add_argument("--build", type=Path, default=SOURCE / "build", help="the build tree")
    for name, (default, meaning) in options.items():
        runner.add_argument(
            f"--{name}", type=type(default), default=default, help=f"{meaning} ({default})"
        )
    plotter = commands.add_parser("plot", help="judge a folder's results, and draw them")
    plotter.add_argument("folder", type=Path)
    plotter.add_argument("picture", type=Path)

    given = parser.parse_args()
    try:
        if given.command == "run":
            given.folder.mkdir(parents=True, exist_ok=True)
            run(Workshop(given.build, given.folder), given)
        elif not plot(given.folder, given.picture):
            sys.exit(1)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")
