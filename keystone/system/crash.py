"""What is left of an exception that nobody expected: one line for the user, and a log."""

import platform
import shlex
import sys
import tempfile
import traceback
from importlib.metadata import version

from keystone.errors import KeystoneError
from keystone.text.clean import one_line
from keystone.text.secrets import mask, secret_values


def crash_error(error: Exception) -> KeystoneError:
    secrets = secret_values(*sys.argv)
    summary = one_line(mask(traceback.format_exception_only(error)[0], secrets))
    heading = (
        f"keystone {version('keystone-workflow')}, Python {platform.python_version()},"
        f" {platform.system()} {platform.release()}\n{shlex.join(sys.argv)}\n\n"
    )
    try:
        with tempfile.NamedTemporaryFile(prefix="keystone-", suffix=".log", delete=False) as log:
            details = mask(heading + "".join(traceback.format_exception(error)), secrets)
            log.write(details.encode(errors="backslashreplace"))
        fix = f"This is a bug in Keystone. Please report it, with {log.name}"
    except OSError as refusal:
        fix = f"This is a bug in Keystone. Its log could not be written: {refusal.strerror}."
    return KeystoneError(f"Unexpected {summary}", fix)
