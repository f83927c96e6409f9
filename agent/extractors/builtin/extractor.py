"""The extractor that needs no model and no network."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from agent.extractors.builtin.detail_frames import frame_with_details
from agent.extractors.builtin.details import with_details
from agent.extractors.builtin.tracker import ScorerInputs, WorkTracker
from agent.language.scorer import Scorers, trained
from agent.perception.classifier import Classifier
from agent.perception.pasted_meetings import PastedMeetings
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.frames import Frame

LOOK_AHEAD = 4  # messages of the same chat
MAX_BUFFERED = 200  # of all chats, so that a big week is never held as frames


class BuiltinExtractor:
    def extract(self, week: Week) -> Extraction:
        pasted = PastedMeetings(week.roster)
        week = replace(week, events=pasted.split(week.events), earlier=pasted.split(week.earlier))
        classifier = Classifier(week.team, week.roster, week.all_events)
        found = track(week, partial(frame_with_details, classifier, week.team), trained()).extraction()
        return pasted.quoted_as_pasted(with_details(found, week))


def track(
    week: Week, frame_of: Callable[[Event], Frame], scorers: Scorers, inputs: ScorerInputs | None = None
) -> WorkTracker:
    tracker = WorkTracker(week, scorers, inputs)
    for event in week.earlier:
        tracker.recall(frame_of(event))
    for frame, later in _with_following(map(frame_of, week.events)):
        tracker.read(frame, later)
    return tracker


def _with_following(frames: Iterable[Frame]) -> Iterator[tuple[Frame, Sequence[Frame]]]:
    """Each frame with the next few of its chat."""
    buffered: deque[tuple[Frame, list[Frame]]] = deque()
    followers: dict[str, deque[list[Frame]]] = defaultdict(lambda: deque(maxlen=LOOK_AHEAD))
    for frame in frames:
        for later in followers[frame.event.chat]:
            later.append(frame)
        buffered.append((frame, []))
        followers[frame.event.chat].append(buffered[-1][1])
        if len(buffered) > MAX_BUFFERED:
            yield buffered.popleft()
    yield from buffered
