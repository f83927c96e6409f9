"""Takes the database away while an approver presses a button."""

import sqlite3
from contextlib import closing, contextmanager

from tests.drill.people import APPROVING

NOT_SAVED = "I could not save"


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield


class OutagePress:
    """The one press of a team's third approver in an outage. He makes no others, so any answer to him is to this."""

    def __init__(self, people, card, *, behind_a_message):
        self._people = people
        if behind_a_message:  # which Telegram has to keep, and the press with it
            people.promise()
        label = next(label for label in APPROVING if label in card.buttons)
        self._approval = people.approval_of(card, people.deputy)
        people.deputy_pressed.add(self._approval.action)
        self.answer = people.platform.press_for_answer(card, label, people.deputy)

    def record(self):
        """For when the process that heard it has ended."""
        is_turned_down = self.answer().startswith(NOT_SAVED)
        (self._people.turned_down if is_turned_down else self._people.approvals).append(self._approval)
