"""Examples for the scorers: the questions that they were asked while a case played, answered from its labels."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from agent.extractors.builtin.drafts import draft_clues
from agent.extractors.builtin.extractor import follow
from agent.extractors.builtin.known_work import Item
from agent.extractors.builtin.moves import Effect, Move
from agent.extractors.builtin.planner import Trace
from agent.extractors.builtin.subjects import SubjectOption
from agent.language.scorer import Scorers
from agent.perception.classifier import salience_features
from domain.extraction import Extraction, Week
from domain.frames import Frame, WorkMention
from domain.todos import Status
from pipelines.evaluation.case_files import Case, Label
from pipelines.evaluation.regression import Clues
from pipelines.evaluation.replay import replay

FRESH = timedelta(hours=1)
_CLOSING = {Effect.FINISH: Status.DONE, Effect.CANCEL: Status.CANCELLED}


@dataclass(slots=True)
class Examples:
    known: list[tuple[Clues, bool]] = field(default_factory=list)
    # Labels say in which week a todo was closed, not by which message. At least one of each bag did it.
    bags: list[list[Clues]] = field(default_factory=list)


Lessons = dict[str, Examples]  # by the name of the scorer


def lessons_of(case: Case, scorers: Scorers) -> Lessons:
    teacher = _Teacher(case, scorers)
    replay(case, teacher.extract)
    return teacher.lessons


class _Teacher:
    def __init__(self, case: Case, scorers: Scorers) -> None:
        self.lessons: Lessons = defaultdict(Examples)
        self._scorers, self._week = scorers, -1
        self._citing: dict[str, list[Label]] = defaultdict(list)
        self._drafted: set[Label] = set()
        for label in case.labels:
            for message in label.evidence:
                self._citing[message].append(label)

    def extract(self, week: Week) -> Extraction:
        self._week += 1
        trace = Trace()
        planner = follow(week, self._scorers, trace)
        extraction = planner.extraction()
        for item in planner.known_work.items:
            self._teach_draft(item)
        for frame, act, options in trace.readings:
            self._teach_subject(frame, act, options)
        self._teach_moves(trace)
        closing = {
            cited.message for change in extraction.changes if not change.after.is_open for cited in change.evidence
        }
        for frame in trace.frames:
            matters = bool(self._citing[frame.event.message]) or frame.event.message in closing
            self.lessons["salience"].known.append((salience_features(frame), matters))
        return extraction

    def _teach_draft(self, item: Item) -> None:
        if item.act is None:
            return
        label = self._label_of(item)
        if label and label not in self._drafted and (label.optional or not label.is_named_in(item.title)):
            return  # the right work under the wrong words teaches nothing either way
        if label in self._drafted and item.signs.isdisjoint(("with:restate", "in a reply")):
            return  # a twin is the fault of a move that was missed, and reads like real work
        self.lessons["work"].known.append((draft_clues(item, item.act), bool(label) and label not in self._drafted))
        self._drafted.update([label] if label else [])

    def _teach_subject(self, frame: Frame, act: WorkMention, options: list[SubjectOption]) -> None:
        labels = self._citing[frame.event.message]

        def names_it(words: str) -> bool:
            return any(label.is_named_in(words) for label in labels)

        stands_alone = names_it(act.action)
        answers = [not stands_alone and names_it(o.subject.statement) if o.subject else stands_alone for o in options]
        if any(answers):
            self.lessons["subject"].known += zip((option.clues for option in options), answers, strict=True)

    def _teach_moves(self, trace: Trace) -> None:
        bags: dict[tuple[Item, Effect], list[Clues]] = defaultdict(list)
        for frame, move, clues in trace.moves:
            label = self._label_of(move.item)
            if move.effect is not Effect.FINISH:
                clues = clues | {f"{move.effect}+{clue}" for clue in ("bias", *clues)}
            examples = self.lessons["finish" if move.effect is Effect.FINISH else "move"]
            state = label.weeks[self._week] if label else None
            if state and state.status is _CLOSING.get(move.effect):
                bags[move.item, move.effect].append(clues)
            elif (
                is_right := self._is_right(frame, move, label) if label else self._is_right_of_other(frame, move)
            ) is not None:
                examples.known.append((clues, is_right))
        for (_, effect), bag in bags.items():
            self.lessons["finish" if effect is Effect.FINISH else "move"].bags.append(bag)

    def _is_right_of_other(self, frame: Frame, move: Move) -> bool | None:
        """The labels are silent on favours and refused requests, so a reply to one is not known to be wrong."""
        if self._citing[frame.event.message]:
            return False
        is_fresh = frame.event.time - move.item.raised < FRESH
        if move.effect is Effect.REFUSE and is_fresh and frame.has("refuse"):
            return True
        return None if move.effect in (Effect.ACCEPT, Effect.TAKE) and is_fresh and frame.has("yes", "take") else False

    def _is_right(self, frame: Frame, move: Move, label: Label) -> bool:
        state, cited = label.weeks[self._week], self._citing[frame.event.message]
        if state is None or move.effect in _CLOSING:
            return False
        if move.effect is Effect.DATE:
            return move.day == state.due and (label in cited or label.is_named_in(frame.event.text))
        if move.effect is Effect.REFUSE:
            return move.person != state.owner and (label in cited or frame.has("refuse"))
        if label not in cited:
            return move.effect is Effect.RESTATE and not cited and label.is_named_in(frame.event.text)
        if move.act and len(cited) > 1 and move.act.terms and not label.is_named_in(move.act.action):
            return False
        return move.effect in (Effect.AGREE, Effect.RESTATE) or move.person == state.owner

    def _label_of(self, item: Item) -> Label | None:
        evidence = (item.before.evidence if item.before else item.evidence)[:2]
        citing = [label for cited in evidence for label in self._citing[cited.message]]
        named = [label for label in citing if label.is_named_in(item.title)]
        raising = [label for cited in evidence if cited.time == item.raised for label in self._citing[cited.message]]
        return named[0] if named else raising[0] if len(raising) == 1 else None
