"""The `outflank` command, which is the same code as the native program."""

import os
import signal
import sys

from outflank import _native

LAST_STANDARD_STREAM = 2


def main() -> int:
    # Or the first file that is opened would take the place of a closed stdout, and get its text.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= LAST_STANDARD_STREAM:
        pass
    os.close(descriptor)
    # Python has changed what these signals do, and would hear of Ctrl-C only after the command.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # Not `-m outflank`, which would prefer a user's own `outflank.py` or `random.py`.
    launch = f"import sys; sys.path[:] = {sys.path!r}; from {__package__}.__main__ import main"
    # The last word tells a tournament which build its levels are.
    code = f"{launch}; del sys.argv[1]; sys.exit(main())"
    return _native.run_command([sys.executable, "-c", code, _native.__file__], sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
