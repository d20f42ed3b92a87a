"""Riffle: fused kernels on any OpenCL device, and a high-order flow solver that is built on them.

`Context` opens a device, `Case` runs the solver, and `Result` reads what it wrote.
"""

from pathlib import Path

from . import stage
from ._core import Event
from ._library import NATIVE as _NATIVE
from ._native import HAS_MPI as _HAS_MPI
from ._native import VERSION as _VERSION
from .arguments import add, column, grouped, inout, out, per_element, per_point, shifted, table
from .case import Case
from .context import Context, Device, devices
from .errors import (
    ArgumentError,
    BuildError,
    DeviceError,
    DivergedError,
    Error,
    LoadError,
    NoDeviceError,
    OutOfMemoryError,
    OutputError,
    RiffleWarning,
    UnsupportedError,
)
from .kernel import Kernel, Reduction
from .matrix import Faces, Matrix, Sparse, View
from .mesh import Block, Cells, Mesh
from .result import Grid, Result
from .stage import Field

__version__: str = _VERSION
HAS_MPI: bool = _HAS_MPI

# A folder for each sample case, with its mesh and its config.
SAMPLES: Path = _NATIVE / "meshes"

__all__ = [
    "HAS_MPI",
    "SAMPLES",
    "ArgumentError",
    "Block",
    "BuildError",
    "Case",
    "Cells",
    "Context",
    "Device",
    "DeviceError",
    "DivergedError",
    "Error",
    "Event",
    "Faces",
    "Field",
    "Grid",
    "Kernel",
    "LoadError",
    "Matrix",
    "Mesh",
    "NoDeviceError",
    "OutOfMemoryError",
    "OutputError",
    "Reduction",
    "Result",
    "RiffleWarning",
    "Sparse",
    "UnsupportedError",
    "View",
    "add",
    "column",
    "devices",
    "grouped",
    "inout",
    "out",
    "per_element",
    "per_point",
    "shifted",
    "stage",
    "table",
]
