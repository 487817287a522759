"""The `teem` command."""

import signal
import sys

from . import _teem


def main() -> int:
    # Python's own handler would never get a turn.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _teem.main(["teem", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
