"""The `riffle` command that the package carries."""

import os
import signal
import sys

from ._library import NATIVE, solver
from .errors import LoadError


def main() -> None:
    try:
        solver()
    except LoadError as failure:
        sys.exit(f"riffle: {failure}")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(NATIVE / "bin" / "riffle", ["riffle", *sys.argv[1:]])


if __name__ == "__main__":
    main()
