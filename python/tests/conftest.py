import subprocess
import sys
from collections.abc import Callable, Iterator

import pytest
from hypothesis import HealthCheck, settings

import riffle

# The same examples on every run, and no limit on time.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def context() -> Iterator[riffle.Context]:
    with riffle.Context() as opened:
        yield opened


@pytest.fixture
def run_script() -> Callable[..., str]:
    """Runs a script in a process of its own, which must end well and without complaint."""

    def run(script: str, *launcher: str) -> str:
        command = [*launcher, sys.executable, "-c", script]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        # MPI may have remarks to make on the machine's network.
        assert done.returncode == 0 and (launcher or not done.stderr), done.stderr
        return done.stdout

    return run
