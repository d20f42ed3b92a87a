"""Gathers what the package carries from a finished build, into FOLDER.

usage: native.py BUILD FOLDER
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import cffi

TOP = Path(__file__).resolve().parent.parent
HEADERS = ["backend", "loader", "krylov", "rebind", "reduce", "warnings", "flow"]

# The loader finds the plugin from these places.
BINARIES = {
    ".libs/libriffle.so": "lib/libriffle.so",
    ".libs/libriffle-flow.so": "lib/libriffle-flow.so",
    ".libs/opencl.so": "lib/riffle/opencl.so",
    "riffle": "bin/riffle",
}


def declarations() -> str:
    """The public headers as cffi takes them: with no directives but whole-number constants."""
    text = "".join((TOP / f"include/riffle/{name}.h").read_text() for name in HEADERS)
    constants = re.findall(r"^#define \w+ \d+$", text, re.MULTILINE)
    text = re.sub(r"^#include .*$", "", text, flags=re.MULTILINE)
    code = subprocess.check_output(["cc", "-E", "-P", "-"], input=text, text=True)
    return "\n".join([*constants, code])


def compile_core(folder: Path) -> None:
    flags = shlex.split(os.environ.get("CFLAGS", "-O2"))
    includes = ["-I", str(TOP / "include"), "-isystem", sysconfig.get_path("include")]
    output = ["-shared", "-fPIC", "-o", str(folder / "_core.abi3.so")]
    source = str(TOP / "python/core.c")
    subprocess.check_call(["cc", "-Wall", "-Wextra", *flags, *includes, *output, source])


def gather(build: Path, native: Path) -> None:
    shutil.rmtree(native, ignore_errors=True)
    shutil.copytree(TOP / "meshes", native / "meshes", ignore=all_but_samples)
    for source, target in BINARIES.items():
        (native / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / source, native / target)

    config = (build / "config.h").read_text()
    version = re.findall(r'PACKAGE_VERSION (".*")', config)[0]
    has_mpi = "#define WITH_MPI" in config
    (native / "__init__.py").write_text(f"VERSION = {version}\nHAS_MPI = {has_mpi}\n")
    # With no C source, the module is plain Python.
    builder = cffi.FFI()
    builder.cdef(declarations())
    builder.set_source("declarations", None)
    builder.compile(str(native))
    (native / "declarations.pyi").write_text("from typing import Any\n\nffi: Any\n")


def all_but_samples(folder: str, names: list[str]) -> list[str]:
    """Leaves behind the results of samples that were run in place."""
    return [name for name in names if Path(name).suffix not in ("", ".geo", ".ini", ".msh")]


if __name__ == "__main__":
    gather(Path(sys.argv[1]), Path(sys.argv[2]) / "_native")
    compile_core(Path(sys.argv[2]))
