"""Which earlier messages a new one may be answering."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

from agent.extractors.builtin.known_work import Item
from domain.frames import Frame

REMEMBERED = 14  # turns of each chat and thread
PATIENCE = timedelta(hours=20)  # a reply may come the next morning, from another time zone
TIDY_EVERY = 2000  # turns


@dataclass(slots=True, eq=False)
class DialogueTurn:
    frame: Frame
    items: dict[Item, None] = field(default_factory=dict)  # the work that it raised or spoke of, in order
    thread: "deque[DialogueTurn] | None" = None

    def concerns(self, item: Item) -> None:
        self.items[item] = None


class Dialogue:
    def __init__(self, answered: set[tuple[str, str]]) -> None:
        """`answered` holds the chat and id of each message that has a reply. Only those need to be kept for long."""
        self._answered = answered
        self._floors: dict[tuple[str, str | None], deque[DialogueTurn]] = defaultdict(lambda: deque(maxlen=REMEMBERED))
        self._by_message: dict[tuple[str, str], DialogueTurn] = {}
        self._turns = count(1)

    def add(self, turn: DialogueTurn) -> list[DialogueTurn]:
        """Take the next turn, and give back those that it may answer, the likeliest first."""
        event = turn.frame.event
        if next(self._turns) % TIDY_EVERY == 0:
            self._let_go(event.time - PATIENCE)
        floor = self._floors[event.chat, event.topic]
        if parent := self._by_message.get((event.chat, event.reply_to or "")):
            turn.thread = parent.thread = parent.thread or deque([parent], maxlen=REMEMBERED)
            # Slack names only the thread's root, so there the latest in the thread is the likeliest.
            first = [] if parent.frame.event.reply_to is None else [parent]
            earlier = list(dict.fromkeys((*first, *reversed(turn.thread), parent)))
            turn.thread.append(turn)
        else:
            earlier = [other for other in reversed(floor) if event.time - other.frame.event.time <= PATIENCE]
        floor.append(turn)
        if (event.chat, event.message) in self._answered:
            self._by_message[event.chat, event.message] = turn
        return earlier

    def _let_go(self, before: datetime) -> None:
        """Turns too old to be answered would otherwise stay in memory, a floorful for each of thousands of chats."""
        for floor in self._floors.values():
            while floor and floor[0].frame.event.time < before:
                floor.popleft()
