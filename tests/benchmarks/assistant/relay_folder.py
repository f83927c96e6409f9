"""The files through which the relay and the answering model talk.

07-2.request.json is the second call for the seventh task, and waits until 07-2.reply.json is there. 07.running exists
until that task has ended.
"""

import json
import time
from pathlib import Path

POLL_SECONDS = 0.2


class RelayFolder:
    def __init__(self, path):
        self.path = Path(path)

    def write(self, name, content):
        """The file appears whole or not at all."""
        partial = self.path / f"{name}.partial"
        partial.write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")
        partial.replace(self.path / f"{name}.json")

    def has(self, name):
        return (self.path / f"{name}.json").exists()

    def read(self, name):
        return json.loads((self.path / f"{name}.json").read_text(encoding="utf-8"))

    def ask(self, call, request):
        """Leave a request, and return its reply, however long that takes."""
        self.write(f"{call}.request", request)
        while not self.has(f"{call}.reply"):
            time.sleep(POLL_SECONDS)
        return self.read(f"{call}.reply")

    def running_mark(self, task):
        return self.path / f"{task}.running"

    def running(self):
        return {path.stem for path in self.path.glob("*.running")}

    def waiting(self):
        calls = sorted(path.name.partition(".")[0] for path in self.path.glob("*.request.json"))
        return [call for call in calls if not self.has(f"{call}.reply")]


def task_of(call):
    return call.partition("-")[0]
