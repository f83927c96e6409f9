"""The bot's processes as the drill handles them, and the clock that they go by."""

import multiprocessing
import signal
import time
from contextlib import suppress
from datetime import timedelta

import time_machine

FORKS = multiprocessing.get_context("forkserver")
SERVE = "serve"


def _launch(*arguments):
    from tests.drill.launcher import launch

    launch(*arguments)


class Bot:
    def __init__(self, folder, db, env, without, workers=0):
        self.log = folder / "serve.log"
        self.names = (SERVE, *(f"worker{number + 1}" for number in range(workers)))
        self.newest = SERVE
        self._db, self._config = db, str(folder / "weekloop.toml")
        self._env, self._without = env, without
        self._processes, self._pipes = {}, {}
        self.clock_error = timedelta()
        FORKS.set_forkserver_preload(["tests.drill.bot", "tests.drill.launcher", "tests.drill.warm"])

    @property
    def dead(self):
        """The processes that have ended since they were started, without a call of `kill`."""
        return [name for name, process in self._processes.items() if not process.is_alive()]

    @property
    def is_alive(self):
        return not self.dead

    @property
    def is_ready(self):
        """Whether every process has finished starting, or has ended."""
        return all(pipe.poll() for pipe in self._pipes.values())

    def name_of(self, executor):
        """The running process that has this id in the job engine, if any."""
        return next((name for name, each in self._processes.items() if f"-{each.pid}-" in executor), None)

    def wait_for_locks(self, seconds):
        """Set how long a write to SQLite waits."""
        self._tell("lock wait", seconds)

    def start(self, fatal_commit=None, *, light=False):
        """Start whichever processes are not running, and tell all of the commit at which to die."""
        self._tell("fatal_commit", fatal_commit)
        for name in (name for name in self.names if name not in self._processes):
            command = [SERVE, "--config", self._config, *["--light"] * light] if name == SERVE else ["worker"]
            self._pipes[name], orders = FORKS.Pipe()
            settings = {"clock": self._seconds_ahead(), "fatal_commit": fatal_commit, "without": self._without}
            settings["has_workers"] = len(self.names) > 1
            how = ([*command, "--db", self._db], self._env, self.log, orders, settings)
            self._processes[name] = FORKS.Process(target=_launch, args=how, daemon=True)
            self._processes[name].start()
            orders.close()
            self.newest = name

    def set_clock(self, error):
        """Set every process's clock to the drill's own, plus this error."""
        self.clock_error = error
        self._tell("clock", self._seconds_ahead())

    def kill(self, names, *, may_have_exited=False):
        for name in names:
            self._processes[name].kill()
        for name in names:
            process = self._processes.pop(name)
            process.join()
            self._pipes.pop(name).close()
            if process.exitcode != -signal.SIGKILL and not (may_have_exited and process.exitcode == 1):
                raise RuntimeError(f"{name} ended by itself, with status {process.exitcode}. See {self.log}.")
        self._tell("fatal_commit", None)

    def close(self):
        for process in self._processes.values():
            process.kill()
            process.join()

    @property
    def started(self):
        return list(self._processes)

    def _tell(self, *order):
        for pipe in self._pipes.values():
            with suppress(ConnectionError):  # it has died at its commit
                pipe.send(order)

    def _seconds_ahead(self):
        return time.time() - time_machine.escape_hatch.time.time() + self.clock_error.total_seconds()
