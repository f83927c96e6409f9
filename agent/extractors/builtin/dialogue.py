"""Keeps the recent messages of each chat and thread, to tell which of them a new one may be answering."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

from agent.extractors.builtin.known_work import WorkItem
from agent.language.references import references_in
from domain.frames import Frame

TURNS_KEPT = 30  # of each chat and thread
REPLY_WINDOW = timedelta(hours=20)  # a reply may come the next morning, from another time zone
PRUNE_EVERY = 2000  # turns


@dataclass(slots=True, eq=False)
class DialogueTurn:
    frame: Frame
    items: dict[WorkItem, None] = field(default_factory=dict)  # the work that it raised or spoke of, in order
    thread: "deque[DialogueTurn] | None" = None
    has_reference: bool = field(init=False)  # to a ticket or a pull request

    def __post_init__(self) -> None:
        self.has_reference = any(references_in(self.frame.event.text))

    def concerns(self, item: WorkItem) -> None:
        self.items[item] = None


class Dialogue:
    def __init__(self, answered: set[tuple[str, str]]) -> None:
        """`answered` holds the chat and id of each message that has a reply. Only those need to be kept for long."""
        self._answered = answered
        self._by_chat: dict[tuple[str, str | None], deque[DialogueTurn]] = defaultdict(lambda: deque(maxlen=TURNS_KEPT))
        self._by_message: dict[tuple[str, str], DialogueTurn] = {}
        self._turns = count(1)

    def add(self, turn: DialogueTurn) -> list[DialogueTurn]:
        """Take the next turn, and return those that it may answer, the likeliest first."""
        event = turn.frame.event
        if next(self._turns) % PRUNE_EVERY == 0:
            self._prune(event.time - REPLY_WINDOW)
        recent = self._by_chat[event.chat, event.topic]
        task = self._by_message.get((event.chat, event.reply_to_task or ""))
        if parent := task or self._by_message.get((event.chat, event.reply_to or "")):
            turn.thread = parent.thread = parent.thread or deque([parent], maxlen=TURNS_KEPT)
            # Slack names only the thread's root, so there the latest in the thread is the likeliest.
            first = [] if parent.frame.event.reply_to is None else [parent]
            earlier = list(dict.fromkeys((*first, *reversed(turn.thread), parent)))
            turn.thread.append(turn)
        else:
            while recent and event.time - recent[0].frame.event.time > REPLY_WINDOW:
                recent.popleft()
            earlier = list(reversed(recent))
        recent.append(turn)
        if (event.chat, event.message) in self._answered:
            self._by_message[event.chat, event.message] = turn
        return earlier

    def add_task(self, turn: DialogueTurn) -> None:
        """Take a checklist's task. It shares one turn with the others of its message, but can be answered alone."""
        event = turn.frame.event
        recent = self._by_chat[event.chat, event.topic]
        if not recent or recent[-1].frame.event.message != event.message:
            self.add(DialogueTurn(turn.frame))
        recent[-1].items |= turn.items
        self._by_message[event.chat, event.part] = turn

    def _prune(self, before: datetime) -> None:
        """Turns too old to be answered would otherwise stay in memory for each of thousands of silent chats."""
        for recent in self._by_chat.values():
            while recent and recent[0].frame.event.time < before:
                recent.popleft()
