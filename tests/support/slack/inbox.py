"""An inbox that only records what it is told."""

from datetime import UTC, datetime, timedelta

from domain.platforms import Outcome


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


class RecordingInbox:
    def __init__(self):
        self.watching, self.skips = {}, []
        self.heard, self.deletions, self.presses, self.reactions = [], [], [], []
        self.chats, self.people, self.troubles, self.cursors = {}, {}, {}, {}
        self.before_hearing = lambda: None
        self.answer = lambda press: Outcome("Noted")

    @property
    def texts(self):
        return [heard.event.text for heard in self.heard]

    def watched(self, platform):
        return self.watching

    def readers(self, chat):
        return ["launch"]

    def hear(self, messages):
        self.before_hearing()
        self.heard += messages

    def deleted(self, chat, message):
        self.deletions.append((chat, message))

    def reacted(self, chat, updates):
        self.reactions += updates

    def press(self, press):
        self.presses.append(press)
        return self.answer(press)

    def meet(self, chat, members):
        self.chats[chat.id] = chat
        self.people |= {person.id: person for person in members}

    def skipped(self, chat, message):
        self.skips.append((chat, message))

    def trouble(self, where, caveat):
        self.troubles[where] = caveat

    def cursor(self, name):
        return self.cursors.get(name)

    def cursors_ending(self, suffix):
        return {name.removesuffix(suffix): position for name, position in self.cursors.items() if name.endswith(suffix)}

    def advance(self, name, position):
        self.cursors[name] = position
