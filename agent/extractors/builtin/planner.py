"""Plays a week through, one message at a time: first what each does to known work, then what new work it raises."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from agent.extractors.builtin.board import Board, Item
from agent.extractors.builtin.clues import Clues
from agent.extractors.builtin.dialogue import Dialogue, Turn
from agent.extractors.builtin.drafts import draft, draft_clues
from agent.extractors.builtin.effects import follow_up, play
from agent.extractors.builtin.moves import Effect, Move, possible_moves
from agent.extractors.builtin.outcome import change_of, decision, unanswered
from agent.extractors.builtin.reports import OUTRIGHT, is_outright_report
from agent.extractors.builtin.scene import Scene
from agent.extractors.builtin.subjects import Reading, likeliest, readings
from agent.language.scorer import Scorers
from domain.extraction import Extraction, Note, Week
from domain.frames import Act, Frame, Intent

FEW_MESSAGES = 15


@dataclass(slots=True)
class Trace:
    """Every question that the scorers were asked, kept for training."""

    frames: list[Frame] = field(default_factory=list)
    moves: list[tuple[Frame, Move, set[str]]] = field(default_factory=list)
    readings: list[tuple[Frame, Act, list[Reading]]] = field(default_factory=list)


class Planner:
    def __init__(self, week: Week, scorers: Scorers, trace: Trace | None = None) -> None:
        self.board = Board(week.todos)
        self._team, self._scorers, self._trace = week.team, scorers, trace
        self._by_effect = {effect: scorers.move.given(effect) for effect in Effect} | {Effect.FINISH: scorers.finish}
        replies = (event for events in (week.earlier, week.events) for event in events if event.reply_to)
        self._dialogue = Dialogue({(event.chat, event.reply_to or "") for event in replies})
        # In a handful of messages it means nothing that no one has answered or followed up.
        self._setting = {"few messages"} if len(week.events) < FEW_MESSAGES else set()
        self._decisions: list[Note] = []
        self._recalled: set[str] = set()
        self._citing: dict[str, list[Item]] = defaultdict(list)  # by event key
        for item in self.board.items:
            for cited in item.before.evidence if item.before else ():
                self._citing[cited.key].append(item)

    def recall(self, frame: Frame) -> None:
        """A message that was read before changes nothing, but one of this week's may answer it."""
        self._recalled.add(frame.event.key)
        turn = Turn(frame, dict.fromkeys(self._citing.get(frame.event.key, ())))
        scene = Scene(frame, turn, self._dialogue.add(turn), self.board)
        if not turn.items:
            self._raise(scene, (act for act in frame.acts if act.intent is not Intent.PROMISE))
            self._judge(turn.items)

    def read(self, frame: Frame, following: Frame | None) -> None:
        turn = Turn(frame)
        earlier = self._dialogue.add(turn)
        if self._trace:
            self._trace.frames.append(frame)
        for part in frame.lines or (frame,):
            scene = Scene(part, turn, earlier, self.board, following)
            self._raise(scene, play(scene, self._weigh(scene)))
        self._judge(turn.items)
        if not frame.lines:
            follow_up(scene)
        for item in turn.items:
            self.board.add(item)
        if note := decision(frame):
            self._decisions.append(note)

    def extraction(self) -> Extraction:
        news = [
            item for item in self.board.items if item.finish or any(e.key not in self._recalled for e in item.evidence)
        ]
        self._judge(news)
        # A live meeting is mostly talk however much work it hands out, and the scorer already allows for that.
        drafts = [item for item in news if item.act and "lively talk" not in item.signs]
        chances = self._scorers.work.in_company([item.likelihood for item in drafts])
        for item, chance in zip(drafts, chances, strict=True):
            item.likelihood = chance
        notes = (*self._decisions, *filter(None, map(unanswered, news)))
        return Extraction(tuple(filter(None, map(change_of, news))), notes)

    def _weigh(self, scene: Scene) -> list[tuple[Move, float]]:
        clues = Clues(scene, self._team)
        described = [(move, clues.of(move)) for move in possible_moves(scene)]
        if self._trace:
            self._trace.moves += [(scene.frame, move, features) for move, features in described]
        return [
            (move, max(self._by_effect[move.effect](features), _at_least(scene, move))) for move, features in described
        ]

    def _raise(self, scene: Scene, acts: Iterable[Act]) -> None:
        for act in acts:
            options = readings(scene, act)
            if self._trace:
                self._trace.readings.append((scene.frame, act, options))
            chances = {reading: self._scorers.subject(reading.clues) for reading in options}
            best = likeliest(chances, act)
            if best and (item := draft(scene, act, best, chances[best])):
                scene.turn.concerns(item)

    def _judge(self, items: Iterable[Item]) -> None:
        for item in items:
            if item.act:
                item.signs |= self._setting
                item.likelihood = self._scorers.work(draft_clues(item, item.act))


def _at_least(scene: Scene, move: Move) -> float:
    return OUTRIGHT if move.effect is Effect.FINISH and is_outright_report(scene, move.item) else 0.0
