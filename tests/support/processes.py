"""Runs the `weekloop` command in a process of its own, forked from one that has done the imports.

That spares two seconds a start. Benchmarks, and tests of the installed command, run WEEKLOOP instead.
"""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path
from unittest import mock

from tests.support.paths import ROOT

WEEKLOOP = str(Path(sys.executable).with_name("weekloop"))
_FORKS = multiprocessing.get_context("forkserver")


def _start_fork_server():
    _FORKS.set_forkserver_preload(["tests.support.processes", "tests.support.warm"])
    with mock.patch.dict(os.environ, PYTHONPATH=str(ROOT)):  # ahead of any installed package that is named `tests`
        os.environ.pop("WEEKLOOP_MODEL", None)  # or the warm-up would use up the replies that this test has queued
        forkserver.ensure_running()


class Command:
    """Has the methods of subprocess.Popen that the tests need.

    A stream is a file descriptor. Left out, the input is empty and an output goes to the pipe `stdout` or `stderr`.
    `env` is added to the environment. `constants` replace module constants by their dotted names, to shorten a wait.
    """

    def __init__(self, arguments, env=None, *, stdin=None, stdout=None, stderr=None, constants=None):
        _start_fork_server()
        self.args = [str(argument) for argument in arguments]
        self.stdout, output = _pipe() if stdout is None else (None, os.dup(stdout))
        self.stderr, errors = _pipe() if stderr is None else (None, os.dup(stderr))
        source = os.open(os.devnull, os.O_RDONLY) if stdin is None else os.dup(stdin)
        with ExitStack() as ours:
            streams = [ours.enter_context(Connection(descriptor)) for descriptor in (source, output, errors)]
            how = (self.args, os.environ | (env or {}), streams, constants or {})
            self._process = _FORKS.Process(target=_run_main, args=how, daemon=True)
            self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            self.kill()
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def communicate(self, timeout=None):
        with self.stdout, self.stderr, ThreadPoolExecutor() as pool:
            out, err = pool.submit(self.stdout.read), pool.submit(self.stderr.read)
            self.wait(timeout)
            return out.result(), err.result()


def run(arguments, env=None):
    command = Command(arguments, env)
    out, err = command.communicate(timeout=300)
    return subprocess.CompletedProcess(command.args, command.returncode, out, err)


def _pipe():
    reading, writing = os.pipe()
    return os.fdopen(reading, encoding="utf-8"), writing


def _run_main(arguments, env, streams, constants):
    from bot.cli.main import main

    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8", closefd=False)
    os.environ.clear()
    os.environ.update(env)
    for path, value in constants.items():
        module, _, name = path.rpartition(".")
        assert hasattr(pkgutil.resolve_name(module), name), f"There is no {path}"
        setattr(sys.modules[module], name, value)
    sys.argv = ["weekloop", *arguments]
    main()
