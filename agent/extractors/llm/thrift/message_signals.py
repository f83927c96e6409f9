"""What the built-in classifier makes of each message, down to the candidates too weak for it to list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agent.extractors.builtin.detail_frames import frame_with_details
from agent.extractors.builtin.extractor import track
from agent.extractors.builtin.moves import Effect
from agent.extractors.builtin.tracker import ScorerInputs
from agent.language.references import references_in
from agent.language.scorer import trained
from agent.perception.classifier import Classifier, salience_features
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.frames import Frame


@dataclass(slots=True, eq=False)
class Signals:
    event: Event
    speaker: str | None
    people: frozenset[str]  # named in it
    terms: frozenset[str]
    references: frozenset[str]  # the numbers of its tickets
    wording: frozenset[str]  # its cues, and the forms in which it mentions work
    salience: float
    work: float = 0.0  # the chance that it raises or changes a todo
    report: float = 0.0  # the chance that it reports one as done
    subjects: dict[str, float] = field(default_factory=dict)  # by key, the chance that a message names its subject
    is_cited: bool = False  # by a change, a suggestion or a note of the built-in extractor

    @classmethod
    def of(cls, frame: Frame) -> "Signals":
        wording = frozenset(salience_features(frame))
        references = frozenset(reference.number for reference in references_in(frame.event.text))
        people, salience = frozenset(frame.people), trained().salience(wording)
        return cls(frame.event, frame.speaker, people, frame.terms, references, wording, salience)

    @property
    def weight(self) -> float:
        """How strongly it draws in the messages around it. Salience makes up for work that the grammar missed."""
        return (max(self.work, self.report) + self.salience**2) / 2


def signals_of(week: Week) -> Sequence[Signals]:
    """One for each of the week's earlier and new messages, oldest first."""
    classifier = Classifier(week.team, week.roster, week.all_events)
    signals: dict[str, Signals] = {}
    asked = ScorerInputs()

    def frame_of(event: Event) -> Frame:
        _record_probabilities(asked, signals)  # as they come, so that a big week is never held as frames
        frame = frame_with_details(classifier, week.team, event)
        signals[event.key] = Signals.of(frame)
        return frame

    tracker = track(week, frame_of, trained(), asked)
    _record_probabilities(asked, signals)
    for key in _cited(tracker.extraction()):
        signals[key].is_cited = True
    for item in tracker.known_work.items:
        for cited in item.evidence:
            signals[cited.key].work = max(signals[cited.key].work, item.likelihood)
    return sorted(signals.values(), key=lambda each: each.event.time)


def _record_probabilities(asked: ScorerInputs, signals: dict[str, Signals]) -> None:
    """Empties `asked` into the signals: the options that the extractor weighed count, not only those that it chose."""
    for frame, _, options in asked.subjects:
        chances: dict[str, float] = defaultdict(float)
        for option, chance in zip(options, trained().subject.among([o.features for o in options]), strict=True):
            if option.source:
                chances[option.source.frame.event.key] += chance
        known = signals[frame.event.key].subjects
        known |= {key: max(chance, known.get(key, 0)) for key, chance in chances.items()}
    for frame, move, features in asked.moves:
        if move.effect is Effect.FINISH:
            message = signals[frame.event.key]
            message.report = max(message.report, trained().finish(features) * move.item.likelihood)
    asked.subjects.clear()
    asked.moves.clear()


def _cited(found: Extraction) -> Iterator[str]:
    yield from (cited.key for change in (*found.changes, *found.suggestions) for cited in change.evidence)
    yield from (cited.key for note in found.notes for cited in note.evidence)
