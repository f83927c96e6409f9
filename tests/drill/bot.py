"""The bot's process as the drill handles it, and the clock that both go by."""

import multiprocessing
import signal
import time

import time_machine

FORKS = multiprocessing.get_context("forkserver")


def _serve(*arguments):
    from tests.drill.launcher import serve

    serve(*arguments)


class Bot:
    def __init__(self, folder, db, env, without):
        self.log = folder / "serve.log"
        self._arguments = ["--db", db, "--config", str(folder / "weekloop.toml")]
        self._env, self._without = env, without
        self._process = None
        FORKS.set_forkserver_preload(["tests.drill.bot", "tests.drill.launcher", "tests.support.warm"])

    @property
    def is_alive(self):
        return self._process.is_alive()

    def start(self, fuse=None):
        ahead = time.time() - time_machine.escape_hatch.time.time()
        how = (self._arguments, self._env, self.log, ahead, fuse, self._without)
        self._process = FORKS.Process(target=_serve, args=how, daemon=True)
        self._process.start()

    def kill(self):
        self._process.kill()
        self._process.join()
        if self._process.exitcode != -signal.SIGKILL:
            raise RuntimeError(f"The bot ended by itself, with status {self._process.exitcode}. See {self.log}.")
