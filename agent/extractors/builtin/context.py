"""One message in its place: what came before it, and the work it may be about."""

from functools import cached_property

from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.known_work import Item, KnownWork
from agent.language.terms import approx_word_count
from domain.frames import Frame

SHORTLIST = 5


class MessageContext:
    def __init__(
        self,
        frame: Frame,
        turn: DialogueTurn,
        earlier: list[DialogueTurn],
        known_work: KnownWork,
        following: Frame | None = None,
    ) -> None:
        self.turn, self.frame, self.known_work = turn, frame, known_work  # the frame is the turn's, or one of its lines
        self.is_reply = False  # whether it has been found to bear on known work
        self.earlier = earlier  # the turns that it may answer, the likeliest first
        ranked = sorted(known_work.overlaps(self.frame.terms).items(), key=lambda pair: -pair[1])
        self.overlaps = dict(ranked[:SHORTLIST])  # the open items that share the most words with it
        is_answered = following and following.speaker != frame.speaker and following.event.chat == frame.event.chat
        self.response = following.cues if following and is_answered else frozenset()  # the cues of the next turn
        self.own = known_work.owned_by(self.frame.speaker)
        self.recent: dict[Item, int] = {}  # the open items last spoken of, each with how many turns back
        for distance, other in enumerate(earlier):
            for item in other.items:
                is_asked = item.owner == self.frame.speaker and not item.accepted
                if item.is_open and (is_asked or len(self.recent) < SHORTLIST):
                    self.recent.setdefault(item, distance)

    @cached_property
    def open_problem(self) -> DialogueTurn | None:
        """A problem that was reported just now, and that nobody has yet taken up."""
        for turn in self.earlier[:2]:
            if any(item.owner and item.likelihood > 0.4 for item in turn.items):
                break
            if turn.frame.has("problem") and not turn.frame.has("asks") and approx_word_count(turn.frame.terms) > 1.5:
                return turn
        return None

    def touch(self, item: Item, *signs: str) -> None:
        """Record that the message bears on this item."""
        item.cite(self.frame.event)
        item.signs.update(signs)
        self.turn.concerns(item)
        self.is_reply = True
