"""An inbox that only remembers what it is told."""

from datetime import UTC, datetime

from domain.actions import Action
from domain.cards import Block, Button, Card, Span
from domain.platforms import Outcome


class RecordingInbox:
    def __init__(self):
        self.watching = []
        self.reports = []  # in order: a list for each batch heard, and each Press
        self.met = []
        self.moves = []
        self.gaps = []
        self.skips = []
        self.troubles = {}
        self.cursors = {}
        self.notice = "Noted."
        self.before = lambda report: None  # may raise, or block

    @property
    def heard(self):
        return [heard for report in self.reports if isinstance(report, list) for heard in report]

    @property
    def texts(self):
        return [heard.event.text for heard in self.heard]

    @property
    def presses(self):
        return [report for report in self.reports if not isinstance(report, list)]

    def watched(self, platform):
        return dict.fromkeys(self.watching, datetime.now(UTC))

    def hear(self, messages):
        self.before(messages)
        self.reports.append(list(messages))

    def press(self, press):
        self.before(press)
        self.reports.append(press)
        return Outcome(self.notice)

    def not_saved(self, chat, *, restarted=False):
        return Outcome("Restarted." if restarted else "Not saved.")

    def meet(self, chat, members):
        self.met.append((chat, list(members)))

    def moved(self, old_chat, new_chat):
        self.moves.append((old_chat, new_chat))

    def trouble(self, where, caveat):
        self.troubles[where] = caveat

    def skipped(self, chat, message):
        self.skips.append((chat, message))

    def gap(self, platform, since, until):
        self.gaps.append((platform, since, until))

    def cursor(self, name):
        return self.cursors.get(name)

    def advance(self, name, position):
        self.cursors[name] = position


def card(*spans, buttons=(), asks=None):
    line = tuple(Span(span) if isinstance(span, str) else span for span in spans)
    return Card((Block((line,), tuple(Button(label, Action("approve", 1, 2)) for label in buttons)),), asks)
