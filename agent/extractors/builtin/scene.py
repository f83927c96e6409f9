"""One message in its place: what came before it, and the work it may be about."""

from functools import cached_property

from agent.extractors.builtin.board import Board, Item
from agent.extractors.builtin.dialogue import Turn
from agent.language.terms import heft
from domain.frames import Frame

SHORTLIST = 5


class Scene:
    def __init__(
        self, frame: Frame, turn: Turn, earlier: list[Turn], board: Board, following: Frame | None = None
    ) -> None:
        self.turn, self.frame, self.board = turn, frame, board  # the frame is the turn's, or one of its lines
        self.is_reply = False  # whether it has been found to bear on known work
        self.earlier = earlier  # the turns that it may answer, the likeliest first
        ranked = sorted(board.overlaps(self.frame.terms).items(), key=lambda pair: -pair[1])
        self.overlaps = dict(ranked[:SHORTLIST])  # the open items that share the most words with it
        is_answered = following and following.speaker != frame.speaker and following.event.chat == frame.event.chat
        self.response = following.cues if following and is_answered else frozenset()  # the cues of the next turn
        self.own = board.owned_by(self.frame.speaker)
        self.recent: dict[Item, int] = {}  # the open items last spoken of, each with how many turns back
        for distance, other in enumerate(earlier):
            for item in other.items:
                is_asked = item.owner == self.frame.speaker and not item.accepted
                if item.is_open and (is_asked or len(self.recent) < SHORTLIST):
                    self.recent.setdefault(item, distance)

    @cached_property
    def open_problem(self) -> Turn | None:
        """A problem that was reported just now, and that nobody has yet taken up."""
        for turn in self.earlier[:2]:
            if any(item.owner and item.likelihood > 0.4 for item in turn.items):
                break
            if turn.frame.has("problem") and not turn.frame.has("asks") and heft(turn.frame.terms) > 1.5:
                return turn
        return None

    def touch(self, item: Item, *signs: str) -> None:
        """Record that the message bears on this item."""
        item.cite(self.frame.event)
        item.signs.update(signs)
        self.turn.concerns(item)
        self.is_reply = True
