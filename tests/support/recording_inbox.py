"""An inbox that only records what a platform reports."""

from domain.platforms import Outcome


class RecordingInbox:
    def __init__(self):
        self.watching = {}  # by chat: how far back a first pull reaches
        self.reports = []  # in order: a list for each batch heard, and each Press
        self.met = []
        self.deletions = []
        self.moves = []
        self.gaps = []
        self.skips = []
        self.troubles = {}
        self.cursors = {}
        self.answer = lambda press: Outcome("Noted.")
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

    @property
    def chats(self):
        return {chat.id: chat for chat, _ in self.met}

    @property
    def people(self):
        return {person.id: person for _, members in self.met for person in members}

    def watched(self, platform):
        return self.watching

    def readers(self, chat):
        return ["launch"]

    def hear(self, messages):
        self.before(messages)
        self.reports.append(list(messages))

    def deleted(self, chat, message):
        self.deletions.append((chat, message))

    def reacted(self, chat, updates):
        """Reactions are tested with the real inbox."""

    def press(self, press):
        self.before(press)
        self.reports.append(press)
        return self.answer(press)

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

    def cursors_ending(self, suffix):
        return {name.removesuffix(suffix): position for name, position in self.cursors.items() if name.endswith(suffix)}

    def advance(self, name, position):
        self.cursors[name] = position
