"""One message with what surrounds it: the turns before and after, and the known work that it may be about."""

from collections.abc import Sequence
from functools import cached_property

from agent.extractors.builtin.dialogue import DialogueTurn
from agent.extractors.builtin.known_work import KnownWork, WorkItem
from agent.language.terms import approx_word_count
from domain.frames import Frame

SHORTLIST = 5
RECENT_TURNS = 14


class MessageContext:
    def __init__(
        self,
        frame: Frame,
        turn: DialogueTurn,
        earlier: list[DialogueTurn],
        known_work: KnownWork,
        later: Sequence[Frame] = (),
    ) -> None:
        self.frame = frame  # the turn's, or one of its lines
        self.turn, self.known_work = turn, known_work
        self.earlier = earlier  # the turns that it may answer, the likeliest first
        self.later = later  # the next few messages of its chat
        self.overlaps = known_work.overlaps(frame.terms, SHORTLIST)
        self.own = known_work.owned_by(frame.speaker)
        self.recent: dict[WorkItem, int] = {}  # the open items last spoken of, each with how many turns back
        for distance, other in enumerate(earlier[:RECENT_TURNS]):
            for item in other.items:
                is_asked = frame.speaker in item.owners and not item.accepted
                if item.is_open and (is_asked or len(self.recent) < SHORTLIST):
                    self.recent.setdefault(item, distance)

    @cached_property
    def response(self) -> frozenset[str]:
        """The cues of the next message, if somebody else wrote it."""
        return self.later[0].cues if self.later and self.later[0].speaker != self.frame.speaker else frozenset()

    @cached_property
    def open_problem(self) -> DialogueTurn | None:
        """A problem that was reported just now, and that nobody has yet taken up."""
        for turn in self.earlier[:2]:
            if any(item.owner and item.likelihood > 0.4 for item in turn.items):
                break
            if turn.frame.has("problem") and not turn.frame.has("asks") and approx_word_count(turn.frame.terms) > 1.5:
                return turn
        return None

    @cached_property
    def is_fast_paced(self) -> bool:
        """Whether messages come seconds apart, as in a meeting."""
        return (
            len(self.earlier) > 3 and (self.frame.event.time - self.earlier[3].frame.event.time).total_seconds() < 300
        )

    def may_change(self, item: WorkItem) -> bool:
        """One member's "I'll do mine on Monday" neither moves a group's todo nor takes it over."""
        return not item.by_each or self.frame.speaker == item.asker

    def may_refer_to(self, item: WorkItem) -> bool:
        """Whether the message may mean this item. The longer its silence, the more of its words that takes."""
        silence = (self.frame.event.time - item.last_heard).days
        needed = 0 if silence < 14 else 0.7 if silence < 35 else max(1.8, len(item.terms) / 2)
        return self.overlaps.get(item, 0) >= needed
