"""Builds Riffle's libraries for a wheel, with the project's own configure and make."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TOP = Path(__file__).resolve().parent.parent
TOOLS = ["autoreconf", "automake", "libtoolize", "make", "cc", "pkg-config"]


def run(*command: str | Path, cwd: Path) -> None:
    done = subprocess.run(command, cwd=cwd, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        reason = re.search(r"^configure: error: (.*)", done.stderr, re.MULTILINE)
        sys.exit(f"Riffle: {reason[1]}" if reason else done.stderr)


def check_tools() -> None:
    """Without these, configure cannot say what else is missing, so dpkg is asked."""
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    packages = (TOP / "build-aux/packages.txt").read_text().split()
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing.append("Python.h")
        packages.append("python3-dev")
    if missing:
        command = ["/bin/sh", str(TOP / "build-aux/install-packages.sh"), "--list", *packages]
        wanted = subprocess.check_output(command, text=True).strip()
        advice = f"; on Debian, install {wanted}" if wanted else ""
        sys.exit(f"Riffle: missing {', '.join(missing)}{advice}")


def build_libraries(build: Path) -> None:
    check_tools()
    if not (TOP / "configure").exists():
        run("autoreconf", "-fi", cwd=TOP)
    options = [
        "--disable-tests",
        "--disable-dependency-tracking",
        f"CFLAGS={os.environ.get('CFLAGS', '-O2')}",
        f"LDFLAGS={os.environ.get('LDFLAGS', '-s')}",
        *shlex.split(os.environ.get("RIFFLE_CONFIGURE", "")),
    ]
    run(TOP / "configure", "-q", *options, cwd=build)
    jobs = [] if "-j" in os.environ.get("MAKEFLAGS", "") else [f"-j{len(os.sched_getaffinity(0))}"]
    run("make", "-s", *jobs, cwd=build)


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.platform != "linux":
            sys.exit("Riffle: only Linux is supported")
        self.scratch = tempfile.TemporaryDirectory(prefix="riffle-")
        build = Path(self.scratch.name)
        build_libraries(build)

        folder = TOP / "python/riffle" if version == "editable" else build / "package"
        run(sys.executable, TOP / "python/native.py", build, folder, cwd=build)
        if version != "editable":
            build_data["force_include"][str(folder)] = "riffle"
        build_data["pure_python"] = False
        build_data["tag"] = "cp310-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
