"""Links the new todos that either extractor found to the existing issues that their messages name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from agent.extractors.cited_text import SHORT_MESSAGE, CitedText, CitedTexts, with_each_change
from agent.extractors.issue_mentions import issues_of
from agent.language.issue_keys import issue_named
from domain.changes import SEVERAL_ISSUES, Change, Finding
from domain.events import Event, event_key
from domain.extraction import Extraction, Week
from domain.trackers import TrackerSettings

MAX_NAMED = 4


def with_issues(extraction: Extraction, week: Week) -> Extraction:
    if (tracker := week.team.tracker) is None:
        return extraction
    events = week.events_by_key()

    def revised(change: Change, texts: CitedTexts) -> Change:
        cited = [] if change.before else texts.of(change)
        return with_issue(change, cited, _answered(cited, events, texts), tracker) if cited else change

    return with_each_change(extraction, week, revised)


def with_issue(
    change: Change, cited: Sequence[CitedText], answered: Sequence[CitedText], tracker: TrackerSettings
) -> Change:
    """The new todo with the one issue that is its work. With several, it is neither linked nor given one more."""
    todo = change.after
    if not (keys := issues_of(todo, cited, answered, tracker)):
        return change
    if len(keys) > 1:
        doubt = change.doubt or Finding(SEVERAL_ISSUES, ", ".join(keys[:MAX_NAMED]))
        return replace(change, after=replace(todo, to_tracker=False), doubt=doubt)
    links = (link for text in (*cited, *answered) for link in text.links)
    return replace(change, after=replace(todo, issue=issue_named(keys[0], tracker, links)))


def _answered(cited: Sequence[CitedText], events: Mapping[str, Event], texts: CitedTexts) -> list[CitedText]:
    """The short messages that these reply to. One that a todo cites is that todo's."""
    keys = dict.fromkeys(event_key(text.event.chat, text.event.reply_to or "", "") for text in cited)
    parents = (events[key] for key in keys if key in events and not texts.is_cited(events[key]))
    return [CitedText(parent, parent.text) for parent in parents if len(parent.text) <= SHORT_MESSAGE]
