"""The kinds of background job, and the interface that queues one. runtime/workflows.py says what each does."""

from datetime import timedelta
from enum import StrEnum
from typing import Protocol

from sqlmodel import Session

LONGEST_DELAY = timedelta(hours=1)  # so that a later time is known to come from a wrong clock


class Job(StrEnum):
    """The kinds of job. Queued jobs outlive releases, so the values never change."""

    DIGEST = "digest"
    RELEASE = "release"
    SEND = "send"
    ANSWER = "answer"
    PULL = "pull"
    RECHECK = "recheck"
    HEAR = "hear"  # transcribes a recording
    SEE = "see"  # reads any other attachment
    HEAR_REQUEST = "hear_request"  # reads a question's files, among them a recording, before the model is asked
    SEE_REQUEST = "see_request"  # likewise, without a recording
    THINK = "think"  # asks the model for an answer or a plan
    REASSURE = "reassure"  # posts "working on it" when that takes long
    RECAP = "recap"
    SUMMARISE = "summarise"  # asks the model for a recap's opening paragraph
    WRITE_TOPICS = "write_topics"  # asks the model for the paragraphs of topic summaries
    ERASE = "erase"
    READ = "read"  # reads new messages into the draft
    EARLY_CARD = "early_card"
    REMIND = "remind"  # reads new messages, and then sends the reminders that are still due
    SYNC = "sync"  # makes one pass between a team's todos and its tracker


class Jobs(Protocol):
    def enqueue(
        self, session: Session, job: Job, lane: str, *ids: str, key: str | None = None, delay: float = 0
    ) -> None:
        """Queue a job if, and only if, this transaction commits.

        `lane` is a team or a chat. Jobs of one lane and queue run one at a time, and lanes take turns.
        A `key` that was used before queues nothing. Pass ids, never chat text.
        """

    def waiting(self, job: Job) -> set[str]:
        """The lanes in which such a job is due and has not begun."""

    def any_unfinished(self, *jobs: Job) -> bool:
        """Whether a job of these kinds is due or under way, in any process."""
