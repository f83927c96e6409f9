"""Training examples: what the scorers were asked while a case was replayed, answered from its labels."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta

from agent.extractors.builtin.drafts import work_features
from agent.extractors.builtin.extractor import track
from agent.extractors.builtin.known_work import Draft, WorkItem
from agent.extractors.builtin.moves import Effect, Move
from agent.extractors.builtin.subjects import SubjectOption
from agent.extractors.builtin.titles import title_for, with_topic
from agent.extractors.builtin.tracker import ScorerInputs
from agent.language.scorer import Scorers
from agent.language.terms import terms_of
from agent.perception.classifier import salience_features
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.frames import Frame
from domain.todos import Status
from pipelines.evaluation.case_files import Case, Label
from pipelines.evaluation.regression import Example
from pipelines.evaluation.replay import replay

FRESH = timedelta(hours=1)
REAL_WEIGHT = 3.0  # of an example from real chat, against one that a model wrote
_LINKS = frozenset({"unnamed", "supported", "related report"})
_CLOSING = {Effect.FINISH: Status.DONE, Effect.CANCEL: Status.CANCELLED}


@dataclass(slots=True)
class Examples:
    """Those of one scorer."""

    known: list[Example] = field(default_factory=list)
    # For the subject scorer, the options of one mention. For the others, moves of which at least one is true: most
    # written cases say in which week a todo was closed, but not by which message.
    groups: list[list[Example]] = field(default_factory=list)


def examples_of(case: Case, frame_of: Callable[[Event], Frame], scorers: Scorers) -> dict[str, Examples]:
    """By the name of the scorer."""
    labeller = _Labeller(case, frame_of, scorers)
    replay(case, labeller.extract)
    return labeller.examples


def _can_be_worded(action: str, option: SubjectOption) -> bool:
    subject = option.subject
    return subject is None or bool(title_for(action, subject, subject.text) or with_topic(action, subject.text))


class _Labeller:
    def __init__(self, case: Case, frame_of: Callable[[Event], Frame], scorers: Scorers) -> None:
        self.examples: dict[str, Examples] = defaultdict(Examples)
        self._frame_of, self._scorers, self._week = frame_of, scorers, -1
        self._weight = REAL_WEIGHT if case.group == "real chat" else 1.0
        self._has_titles = case.group != "drills"
        self._citing: dict[str, list[Label]] = defaultdict(list)
        self._drafted: set[Label] = set()
        for label in case.labels:
            for message in label.evidence:
                self._citing[message].append(label)

    def extract(self, week: Week) -> Extraction:
        self._week += 1
        inputs = ScorerInputs()
        tracker = track(week, self._frame_of, self._scorers, inputs)
        extraction = tracker.extraction()
        for item in tracker.known_work.items:
            for draft in item.drafts:
                if (truth := self._is_work(item, draft)) is not None:
                    self.examples["work"].known.append(Example(work_features(item, draft), truth, self._weight))
        for frame, action, options in inputs.subjects:
            self._label_subjects(frame, action, options)
        self._label_moves(inputs)
        closing = {
            cited.message for change in extraction.changes if not change.after.is_open for cited in change.evidence
        }
        for event in week.events:
            matters = bool(self._citing[event.message]) or event.message in closing
            self.examples["salience"].known.append(Example(salience_features(self._frame_of(event)), matters))
        return extraction

    def _is_work(self, item: WorkItem, draft: Draft) -> float | None:
        """Full marks go to a mention that promises labelled work under a title that names it. None gives no example."""
        message = draft.frame.event.message
        if not (labels := self._citing[message]):
            return 0.0
        label = max(
            labels, key=lambda each: (each.is_named_in(draft.title), message in (each.says or ()), not each.optional)
        )
        is_named = label.is_named_in(draft.title)
        if label.says is None:
            is_first = label not in self._drafted
            self._drafted.update([label] * is_named)
            return 1.0 if is_named and is_first and not label.optional else None
        truth = (1.0 if message in label.says else 0.3) * (1.0 if is_named and draft.is_sendable else 0.4)
        return truth * (0.6 if label.optional else 1.0)

    def _label_subjects(self, frame: Frame, action: str, options: list[SubjectOption]) -> None:
        """The right options are those that name the work, fit its action and come closest to its label's title."""
        message = frame.event.message
        labels = [label for label in self._citing[message] if label.says is None or message in label.says]
        fits = [max((self._fit(action, option, label) for label in labels), default=0.0) for option in options]
        if max(fits) > 0 and len(options) > 1:
            truths = (fit >= 0.85 * max(fits) for fit in fits)
            self.examples["subject"].groups.append(
                [Example(o.features, t, self._weight) for o, t in zip(options, truths, strict=True)]
            )

    def _fit(self, action: str, option: SubjectOption, label: Label) -> float:
        words = f"{action} {option.phrase.text}" if option.phrase else action
        if not label.is_named_in(words) or not _can_be_worded(action, option):
            return 0.0
        if not self._has_titles:
            return option.phrase is None or not label.is_named_in(action)
        wanted = terms_of(" ".join((label.title, *label.keywords)))
        added = option.phrase.terms - terms_of(action) if option.phrase else frozenset()
        if label.is_named_in(action):  # so a subject is right only if it adds words of the label
            return 1.0 if option.phrase is None else 1.0 * (added <= wanted and len(added) > 1)
        return len(added & wanted) / max(1, len(added)) * (1 + 0.15 * min(3, len(added & wanted)))

    def _label_moves(self, inputs: ScorerInputs) -> None:
        groups: dict[tuple[WorkItem, str], list[Example]] = defaultdict(list)
        for frame, move, features in inputs.moves:
            label, name = self._label_of(move.item), "finish" if move.effect is Effect.FINISH else "move"
            if name == "move":
                features = features | {f"{move.effect}+{feature}" for feature in ("bias", *features)}
            state = label.weeks[self._week] if label else None
            if label and state and state.status is _CLOSING.get(move.effect):
                if label.closes is None and self._was_closed(label):
                    continue  # the extractor missed the report, and this week has none
                if label.closes is None:
                    groups[move.item, name].append(Example(features, 1.0))
                elif frame.event.message in label.closes or label not in self._citing[frame.event.message]:
                    self.examples[name].known.append(Example(features, frame.event.message in label.closes))
            elif (
                is_right := self._is_right(frame, move, label) if label else self._is_right_of_other(frame, move)
            ) is not None:
                self.examples[name].known.append(Example(features, is_right))
        for (_, name), group in groups.items():
            # Beside a report that names the work, the owner's news of something unnamed is about other work.
            is_reported = any("supported" in each.features for each in group)
            others = [each for each in group if is_reported and {"unnamed"} == _LINKS.intersection(each.features)]
            self.examples[name].known += [Example(each.features, 0.0) for each in others]
            self.examples[name].groups.append([each for each in group if each not in others])

    def _was_closed(self, label: Label) -> bool:
        return any(state and state.status is not Status.OPEN for state in label.weeks[: self._week])

    def _is_right_of_other(self, frame: Frame, move: Move) -> bool | None:
        """The labels are silent on favours and refused requests, so a reply to one is not known to be wrong."""
        if self._citing[frame.event.message]:
            return False
        is_fresh = frame.event.time - move.item.raised < FRESH
        if move.effect is Effect.REFUSE and is_fresh and frame.has("refuse"):
            return True
        if move.effect in (Effect.RESTATE, Effect.FINISH, Effect.CANCEL, Effect.DATE):
            return None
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
        if (
            move.draft
            and any(other.is_named_in(move.draft.title) for other in cited)
            and not label.is_named_in(move.draft.title)
        ):
            return False
        return move.effect in (Effect.AGREE, Effect.RESTATE) or move.person == state.owner

    def _label_of(self, item: WorkItem) -> Label | None:
        evidence = (item.before.evidence if item.before else item.evidence)[:2]
        named = [label for cited in evidence for label in self._citing[cited.message] if label.is_named_in(item.title)]
        raising = [label for cited in evidence[:1] for label in self._citing[cited.message]]
        return named[0] if named else raising[0] if len(raising) == 1 else None
