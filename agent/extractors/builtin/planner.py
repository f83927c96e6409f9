"""Plays a week through, one message at a time: first what each does to known work, then what new work it raises."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from agent.extractors.builtin.clues import Clues
from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import Dialogue, DialogueTurn
from agent.extractors.builtin.drafts import draft, draft_clues
from agent.extractors.builtin.effects import follow_up, play
from agent.extractors.builtin.known_work import Item, KnownWork
from agent.extractors.builtin.moves import Effect, Move, possible_moves
from agent.extractors.builtin.outcome import change_of, decision, unanswered
from agent.extractors.builtin.reports import OUTRIGHT, is_outright_report
from agent.extractors.builtin.subjects import SubjectOption, likeliest, readings
from agent.language.scorer import Scorers
from domain.extraction import Extraction, Note, Week
from domain.frames import Frame, Intent, WorkMention

FEW_MESSAGES = 15


@dataclass(slots=True)
class Trace:
    """Every question that the scorers were asked, kept for training."""

    frames: list[Frame] = field(default_factory=list)
    moves: list[tuple[Frame, Move, set[str]]] = field(default_factory=list)
    readings: list[tuple[Frame, WorkMention, list[SubjectOption]]] = field(default_factory=list)


class Planner:
    def __init__(self, week: Week, scorers: Scorers, trace: Trace | None = None) -> None:
        self.known_work = KnownWork(week.todos)
        self._team, self._scorers, self._trace = week.team, scorers, trace
        self._by_effect = {effect: scorers.move.given(effect) for effect in Effect} | {Effect.FINISH: scorers.finish}
        replies = (event for events in (week.earlier, week.events) for event in events if event.reply_to)
        self._dialogue = Dialogue({(event.chat, event.reply_to or "") for event in replies})
        # In a handful of messages it means nothing that no one has answered or followed up.
        self._setting = {"few messages"} if len(week.events) < FEW_MESSAGES else set()
        self._decisions: list[Note] = []
        self._recalled: set[str] = set()
        self._citing: dict[str, list[Item]] = defaultdict(list)  # by event key
        for item in self.known_work.items:
            for cited in item.before.evidence if item.before else ():
                self._citing[cited.key].append(item)

    def recall(self, frame: Frame) -> None:
        """A message that was read before changes nothing, but one of this week's may answer it."""
        self._recalled.add(frame.event.key)
        turn = DialogueTurn(frame, dict.fromkeys(self._citing.get(frame.event.key, ())))
        message = MessageContext(frame, turn, self._dialogue.add(turn), self.known_work)
        if not turn.items:
            self._raise(message, (act for act in frame.acts if act.intent is not Intent.PROMISE))
            self._judge(turn.items)

    def read(self, frame: Frame, following: Frame | None) -> None:
        turn = DialogueTurn(frame)
        earlier = self._dialogue.add(turn)
        if self._trace:
            self._trace.frames.append(frame)
        for part in frame.lines or (frame,):
            message = MessageContext(part, turn, earlier, self.known_work, following)
            self._raise(message, play(message, self._weigh(message)))
        self._judge(turn.items)
        if not frame.lines:
            follow_up(message)
        for item in turn.items:
            self.known_work.add(item)
        if note := decision(frame):
            self._decisions.append(note)

    def extraction(self) -> Extraction:
        news = [
            item
            for item in self.known_work.items
            if item.finish or any(e.key not in self._recalled for e in item.evidence)
        ]
        self._judge(news)
        # A live meeting is mostly talk however much work it hands out, and the scorer already allows for that.
        drafts = [item for item in news if item.act and "lively talk" not in item.signs]
        chances = self._scorers.work.in_company([item.likelihood for item in drafts])
        for item, chance in zip(drafts, chances, strict=True):
            item.likelihood = chance
        notes = (*self._decisions, *filter(None, map(unanswered, news)))
        return Extraction(tuple(filter(None, map(change_of, news))), notes)

    def _weigh(self, message: MessageContext) -> list[tuple[Move, float]]:
        clues = Clues(message, self._team)
        described = [(move, clues.of(move)) for move in possible_moves(message)]
        if self._trace:
            self._trace.moves += [(message.frame, move, features) for move, features in described]
        return [
            (move, max(self._by_effect[move.effect](features), _at_least(message, move)))
            for move, features in described
        ]

    def _raise(self, message: MessageContext, acts: Iterable[WorkMention]) -> None:
        for act in acts:
            options = readings(message, act)
            if self._trace:
                self._trace.readings.append((message.frame, act, options))
            chances = {reading: self._scorers.subject(reading.clues) for reading in options}
            best = likeliest(chances, act)
            if best and (item := draft(message, act, best, chances[best])):
                message.turn.concerns(item)

    def _judge(self, items: Iterable[Item]) -> None:
        for item in items:
            if item.act:
                item.signs |= self._setting
                item.likelihood = self._scorers.work(draft_clues(item, item.act))


def _at_least(message: MessageContext, move: Move) -> float:
    return OUTRIGHT if move.effect is Effect.FINISH and is_outright_report(message, move.item) else 0.0
