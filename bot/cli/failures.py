"""Ends a command that has failed with one line and an exit status, and never with a traceback unasked."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from domain.errors import DeclinedError, InputError, WeekloopError

DEBUG_VARIABLE = "WEEKLOOP_DEBUG"
INTERRUPTED = 130  # as shells report Ctrl-C
_BAD_PATH = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)


@contextmanager
def failures_explained() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that cannot show every script
    try:
        try:
            yield
        finally:
            _flush_output()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        sys.exit(1)
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            print(_redacted_traceback(error), file=sys.stderr)
        print(f"weekloop: {_explanation(error)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, (InputError, DeclinedError, *_BAD_PATH)) else 1)


def _explanation(error: Exception) -> str:
    if isinstance(error, WeekloopError):
        return str(error)
    details = f"For the details, run it again with {DEBUG_VARIABLE}=1."
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions."
        return f"Reading or writing failed: {error.strerror}. {details}"
    return f"An unforeseen error ({type(error).__name__}) stopped the command. {details}"  # its text may hold a token


def _flush_output() -> None:
    """Flush while a failure can still be explained. What cannot be written is dropped, or Python would try again."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _redacted_traceback(error: Exception) -> str:
    import traceback

    from bot.service.logs import secrets_pattern
    from config.settings import load_settings

    secrets = []
    with suppress(Exception):  # the settings may be what has failed
        secrets = load_settings().secrets
    return secrets_pattern(secrets).sub("[secret]", "".join(traceback.format_exception(error)))
