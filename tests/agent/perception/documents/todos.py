"""What the built-in extractor makes of passages, for a team of invented people."""

from datetime import UTC, datetime

from agent.extractors.builtin.extractor import BuiltinExtractor
from domain.events import Event, Modality
from domain.extraction import Week
from domain.people import Person, Roster
from domain.teams import Team

NAMES = ("Priya Nair", "Wei Chen", "王芳", "陈伟")
ROSTER = Roster(Person((f"slack:U{number}",), name) for number, name in enumerate(NAMES))
MONDAY = datetime(2026, 3, 9, 10, tzinfo=UTC)


def todos_in(passages, modality):
    events = [
        Event("slack:C1", "1", None, MONDAY, one.text, speaker_name=one.speaker_name, modality=modality, part=str(at))
        for at, one in enumerate(passages)
    ]
    changes = BuiltinExtractor().extract(Week(Team("launch"), ROSTER, events)).changes
    return [(ROSTER.name_of(change.after.owner), change.after.title, str(change.after.due)) for change in changes]


def work_in(passages):
    """A document's todos with the first three words of each title, since a title may go on to name its topic."""
    return [(owner, " ".join(title.split()[:3]), due) for owner, title, due in todos_in(passages, Modality.FILE)]
