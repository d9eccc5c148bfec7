"""The signals that ask Keystone to stop."""

import signal
import sys


def stop_signals() -> list[signal.Signals]:
    """Leaves out those that our parent told us to ignore, as `nohup` does."""
    asking = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    return [number for number in asking if signal.getsignal(number) != signal.SIG_IGN]


def unwind_on_stop() -> None:
    """Unwinding, unlike the default, lets a running command's processes be ended."""
    for number in set(stop_signals()) - {signal.SIGINT}:  # Python unwinds on that one already
        signal.signal(number, lambda number, _: sys.exit(exit_status(number)))


def exit_status(signal_number: int) -> int:
    """How a shell reports death by that signal."""
    return 128 + signal_number
