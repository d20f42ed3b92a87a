import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

import riffle

TOP = Path(__file__).parents[2]


def test_the_command_is_carried() -> None:
    printed = subprocess.check_output([sys.executable, "-m", "riffle", "--version"], text=True)
    assert printed == f"riffle {riffle.__version__}\n"
    assert f"[{riffle.__version__}]" in (TOP / "configure.ac").read_text()


def test_the_heat_example_is_short_and_right(run_script: Callable[..., str]) -> None:
    script = (TOP / "examples/heat.py").read_text()
    assert len(script.splitlines()) < 30
    assert float(run_script(script).split()[-1]) < 1e-4


def test_the_manuals_backend_runs(run_script: Callable[..., str]) -> None:
    manual = (TOP / "docs/python.md").read_text().split("\n## The solver")[0]
    script = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    assert script.count("assert") >= 3
    run_script(script)


@pytest.mark.parametrize(
    ("library", "stems", "statement", "packages"),
    [
        ("riffle/opencl.so", b"clblast|xxhash", "import riffle", "libclblast1 libxxhash0"),
        ("libriffle-flow.so", b"metis", "import riffle; riffle.Result('a', 'b')", "libmetis5"),
    ],
)
def test_missing_packages_are_named_in_one_line(
    tmp_path: Path, library: str, stems: bytes, statement: str, packages: str
) -> None:
    """A copy of the package is made to ask for versions that no system has."""
    shutil.copytree(Path(riffle.__file__).parent, tmp_path / "riffle")
    file = tmp_path / "riffle/_native/lib" / library
    file.write_bytes(re.sub(rb"(lib(%s)\.so\.)\d" % stems, rb"\1X", file.read_bytes()))
    command = [sys.executable, "-c", statement]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    last = done.stderr.splitlines()[-1]
    assert re.fullmatch(rf"\S+LoadError: Riffle needs lib.*: apt-get install {packages}", last)
