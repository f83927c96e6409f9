"""The queues that jobs wait in. workflows.py says which job takes which."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Queue:
    name: str
    concurrency: int  # in one process
    poll_seconds: float = 1.0  # for work queued by another process; our own wakes the queue at once
    heavy: bool = False  # left to the workers by `serve --light`


DIGESTS = Queue("digests", 4, heavy=True)
PULLS = Queue("pulls", 4, poll_seconds=2)
QUICK = Queue("quick", 8)
SPEECH = Queue("speech", 1, poll_seconds=2, heavy=True)  # apart, so that an hour's recording holds up no screenshot
PICTURES = Queue("pictures", 1, poll_seconds=2, heavy=True)  # and documents
MODEL_RUNS = Queue("thoughts", 4, poll_seconds=2)  # apart, so that a slow model holds up no command
OUTBOX = Queue("outbox", 8)
TRACKERS = Queue("trackers", 4, poll_seconds=2)  # apart, so that a tracker's outage holds up nothing else

QUEUES = (DIGESTS, QUICK, MODEL_RUNS, PULLS, SPEECH, PICTURES, TRACKERS, OUTBOX)
