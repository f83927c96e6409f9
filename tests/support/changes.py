"""Changes written by hand, and an extractor that returns them."""

from dataclasses import replace

from domain.changes import Change
from domain.extraction import Extraction
from domain.todos import Evidence, Todo


def new_todo(event, title, **fields):
    """A todo that cites this message, and is its speaker's unless `owner` is given."""
    fields = {"owner": event.speaker, "evidence": (Evidence.of(event),)} | fields
    return Change(None, Todo(title, event.chat, event.time, **fields))


def news_of(todo, event, **fields):
    """A change to these fields of a known todo, which cites this message."""
    return Change(todo, replace(todo, evidence=(*todo.evidence, Evidence.of(event)), **fields))


def weak(change, confidence=0.2):
    """The change as a suggestion."""
    return replace(change, confidence=confidence)


class ScriptedExtractor:
    """Returns what it was given, whatever was said. It serves for changes that no real extractor would make."""

    def __init__(self, changes, notes=(), suggestions=()):
        self.extraction = Extraction(tuple(changes), tuple(notes), suggestions=tuple(suggestions))

    def extract(self, week):
        return self.extraction
