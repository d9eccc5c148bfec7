"""Exit codes, and the errors that a user is meant to read.

Every fast path imports this module, so it imports nothing.
"""

EXIT_OK = 0
EXIT_ERROR = 1
EXIT_USAGE = 2
EXIT_REFUSED = 3
EXIT_FAIL_BUG = 10
EXIT_FAIL_SPEC = 11
EXIT_BLOCKED = 12
EXIT_INTERRUPTED = 130


class KeystoneError(Exception):
    """Something that the user can fix: one line for the cause, one for the fix."""

    exit_code = EXIT_ERROR
    label = "error"

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return self.cause


class RefusedError(KeystoneError):
    """A guard said no, and nothing changed. The fix names the command to run."""

    exit_code = EXIT_REFUSED
    label = "refused"


class UsageError(KeystoneError):
    """The words on the command line do not fit together."""

    exit_code = EXIT_USAGE
