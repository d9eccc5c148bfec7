"""The `keystone` command: one way in, and one way out for every failure.

Scripts and hooks call a few commands very often, so those start without loading typer.
"""

import gc
import os
import sys

from keystone.errors import EXIT_ERROR, EXIT_INTERRUPTED, KeystoneError

_ROOT_FLAG = "--project-root"
_OBJECTS_PER_COLLECTION = 100_000  # at the default, imports alone set off a hundred collections


def main() -> int:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    args = _root_flag_last(sys.argv[1:])
    try:
        status = _dispatch(args)
        sys.stdout.flush()
    except KeystoneError as error:
        status = _report(error, args)
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain when it flushes again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = EXIT_ERROR
    except OSError as error:
        cause = f"{error.filename or 'The system refused'}: {error.strerror or error}."
        status = _report(KeystoneError(cause, "Check the path, permissions and free space."), args)
    except Exception as error:
        from keystone.system.crash import crash_error

        status = _report(crash_error(error), args)
    if args[:2] == ["fleet", "work"]:  # Python would wait for threads that wait for the database
        sys.stdout.flush()
        os._exit(status)
    gc.freeze()  # nothing needs collecting on the way out
    return status


def _dispatch(args: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    wants_help = "--help" in args
    if args[:1] == ["hook"] and not wants_help:
        from keystone.agents.hooks.entry import run_hook

        return run_hook(args[1:])
    if args[:2] in (["state", "get"], ["state", "set"]) and args[2:3] != ["--help"]:
        from keystone.cli import state_access

        return state_access.run(args[1], args[2:])
    plain, as_json = args[:1] + [x for x in args[1:] if x != "--json"], "--json" in args
    if plain == ["check"]:
        from keystone.cli.checking import check

        return check(None, push=False, commit=None, as_json=as_json)
    if plain == ["status"]:
        from keystone.cli.checking import show_status

        return show_status(None, as_json=as_json)
    if plain in (["verify"], ["verify", "--no-coverage"]):
        from keystone.cli.verifying import run_verify
        from keystone.stages.verify.request import Request

        return run_verify(None, Request(coverage=len(plain) == 1), as_json=as_json)

    from keystone.cli import app

    return app.run(args)


def _root_flag_last(args: list[str]) -> list[str]:
    """Each command takes the flag, and people also write it before the command."""
    if args[:1] == [_ROOT_FLAG] and len(args) > 2:
        return [*args[2:], *args[:2]]
    if args and args[0].startswith(f"{_ROOT_FLAG}="):
        return [*args[1:], args[0]]
    return args


def _report(error: KeystoneError, args: list[str]) -> int:
    import json

    from keystone.cli.github import inert_json, inert_text
    from keystone.text.clean import printable

    cause, fix = printable(error.cause), printable(error.fix)
    print(inert_text(f"{error.label}: {cause}\nfix: {fix}"), file=sys.stderr)
    if "--json" in args and args[:2] != ["state", "set"]:
        print(inert_json(json.dumps({"error": {"cause": cause, "fix": fix}})))
    return error.exit_code
