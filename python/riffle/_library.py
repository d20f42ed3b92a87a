"""Opens the libraries that the package carries."""

import functools
import re
import subprocess
from pathlib import Path
from typing import Any

from . import errors
from ._native.declarations import ffi as ffi

NATIVE = Path(__file__).resolve().parent / "_native"
MESSAGE_BYTES = 4096

_DEBIAN_PACKAGES = {
    "libOpenCL": "ocl-icd-libopencl1",
    "libclblast": "libclblast1",
    "libxxhash": "libxxhash0",
    "libglib": "libglib2.0-0",
    "libhdf5": "libhdf5-103-1",
    "liblapacke": "liblapacke",
    "libmetis": "libmetis5",
    "libmpi": "libopenmpi3",
}


def explain_missing() -> str | None:
    """Names every system library that is missing, where the linker would name only the first."""
    try:
        command = ["ldd", *map(str, NATIVE.glob("lib/**/*.so"))]
        listing = subprocess.run(command, capture_output=True, text=True).stdout
    except OSError:
        return None
    missing = sorted(set(re.findall(r"(\S+) => not found", listing)))
    stems = [re.split(r"[^A-Za-z0-9]", name)[0] for name in missing]
    packages = " ".join(_DEBIAN_PACKAGES[stem] for stem in stems if stem in _DEBIAN_PACKAGES)
    advice = f"; on Debian 12: apt-get install {packages}" if packages else ""
    return f"Riffle needs {', '.join(missing)}{advice}" if missing else None


def _open(name: str) -> Any:
    try:
        return ffi.dlopen(str(NATIVE / "lib" / name))
    except OSError as failure:
        raise errors.LoadError(explain_missing() or str(failure)) from None


# Also the holder of every header's constants.
lib = _open("libriffle.so")

_ERRORS = {
    lib.RIFFLE_ERROR_ARGUMENT: errors.ArgumentError,
    lib.RIFFLE_ERROR_MEMORY: errors.OutOfMemoryError,
    lib.RIFFLE_ERROR_NO_DEVICE: errors.NoDeviceError,
    lib.RIFFLE_ERROR_BUILD: errors.BuildError,
    lib.RIFFLE_ERROR_UNSUPPORTED: errors.UnsupportedError,
    lib.RIFFLE_ERROR_DEVICE: errors.DeviceError,
    lib.RIFFLE_ERROR_LOAD: errors.LoadError,
    lib.RIFFLE_ERROR_DIVERGED: errors.DivergedError,
    lib.RIFFLE_ERROR_OUTPUT: errors.OutputError,
}


def text_of(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace") if pointer else ""


def error_of(status: int, message: Any) -> errors.Error:
    return _ERRORS.get(status, errors.Error)(text_of(message))


@functools.cache
def backend(name: str) -> Any:
    table, message = ffi.new("riffle_backend **"), ffi.new("char[]", MESSAGE_BYTES)
    status = lib.riffle_backend_load(name.encode(), table, message, len(message))
    if status:
        missing = explain_missing()
        raise errors.LoadError(missing) if missing else error_of(status, message)
    return table[0]


@functools.cache
def solver() -> Any:
    """Opened on first use, so that the backend needs neither HDF5 nor MPI."""
    return _open("libriffle-flow.so")


# A missing package shows at import.
backend("opencl")
