"""Reads by rule, from the messages that a change cites, how often its todo repeats, its urgency and its note."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from difflib import SequenceMatcher

from agent.extractors.cited_text import CitedText, CitedTexts, with_each_change
from agent.language.added_notes import find_note
from agent.language.deadlines import find_deadlines
from agent.language.lexicon import lexicon
from agent.language.links import find_links
from agent.language.schedules import Schedule, clause_around, find_schedules, first_day, may_date_work, start_day
from agent.language.script import has_han, normalised
from agent.language.terms import terms_of
from agent.language.times_of_day import find_times
from agent.language.urgency import find_urgency
from agent.language.word_classes import WordClass, words_of
from domain.changes import Change
from domain.events import Event
from domain.excerpts import closed, shortened
from domain.extraction import Extraction, Week
from domain.todos import MAX_NOTE, Evidence, Todo

AFTERTHOUGHT = timedelta(minutes=15)
MAX_AFTERTHOUGHT = 600  # characters
_FILLER = re.compile(
    r"\b(?:one|thing|pretty|super|actually|btw|though|starting|beginning|repeats?|recurring|sure|will|do)\b"
    r"|这[个件]?事?|那个|比较|一下|以后|麻烦|好的|没问题|收到"
)
_LEFT_OVER = re.compile(r"(?i)(?: (?:at|by|on|of|and|before)){1,9}$|^[ ,，:：!！]+|[ ,，:：]{1,20}$")
_URGENT_LABEL = re.compile(r"(?i)^(?:urgent\W+|[紧緊]急[!！:：]|加急(?=.{4}))|\s(?:urgently|asap)\b")


def with_details(extraction: Extraction, week: Week) -> Extraction:
    return with_each_change(extraction, week, _DetailReader(week).revised)


class _DetailReader:
    def __init__(self, week: Week) -> None:
        self._team, self._roster = week.team, week.roster
        self._next: dict[str, Event] = {}  # the following message of the same chat, by event key
        latest: dict[str, str] = {}
        for event in week.events:
            self._next[latest.get(event.chat, "")], latest[event.chat] = event, event.key

    def revised(self, change: Change, cited: CitedTexts) -> Change:
        texts, todo = cited.of(change), change.after
        if change.before and not todo.is_open:
            return change
        for event in self._afterthoughts(texts[0].event, cited) if texts and todo.is_open and not change.before else ():
            texts.append(CitedText(event, event.text))
            todo = replace(todo, evidence=(*todo.evidence, Evidence.of(event)))
        for text in sorted(texts, key=lambda text: text.event.time):
            todo = self._with_urgency(self._with_rule(todo, text, is_new=not change.before), text)
            if (note := find_note(text.text)) and not terms_of(note.words) >= terms_of(todo.title):
                todo = replace(todo, note=shortened(closed(note.words), MAX_NOTE))
        return replace(change, after=todo if change.before else _with_plain_title(todo, texts))

    def _afterthoughts(self, event: Event, cited: CitedTexts) -> Iterator[Event]:
        """The author's next messages, as long as they are no more than a link, a note or "it's urgent"."""
        while (later := self._next.get(event.key)) and later.speaker == event.speaker and not cited.is_cited(later):
            is_apart = later.time - event.time > AFTERTHOUGHT or later.reply_to not in (event.reply_to, event.message)
            if is_apart or len(later.text) > MAX_AFTERTHOUGHT or not _is_only_a_detail(later.text):
                return
            yield (event := later)

    def _with_rule(self, todo: Todo, cited: CitedText, *, is_new: bool) -> Todo:
        said = self._team.said_at(cited.event)
        for schedule in find_schedules(cited.text):
            if schedule.recurrence == todo.repeats or not _says_when_to_work(schedule, cited.text, todo.title):
                continue
            rule, rest = schedule.recurrence, cited.text[: schedule.start] + cited.text[schedule.end :]
            first = first_day(cited.text, rule, said, self._team)
            # "Send it today, and then every Monday" has a deadline of its own. The "3pm" of "Mondays at 3pm" is none.
            stated = [found for found in find_deadlines(rest, said, self._team) if found.day == todo.due]
            stands = (stated and not start_day(rest, said, self._team)) or not (is_new or first)
            todo = replace(todo, repeats=rule, due=todo.due if stands else first)
        return todo

    def _with_urgency(self, todo: Todo, cited: CitedText) -> Todo:
        is_own = self._roster.among(cited.event.speaker, todo.owners)
        for phrase in find_urgency(cited.text):
            terms = _terms(" ".join(clause_around(cited.text, phrase.start, phrase.end)))
            if (not terms or terms & terms_of(todo.title)) and not (phrase.only_hurries and is_own):
                todo = replace(todo, urgent=phrase.urgent)
        return todo


def _terms(text: str) -> frozenset[str]:
    for link in find_links(text):
        text = text.replace(link, " ")
    return terms_of(_FILLER.sub(" ", normalised(text)))


def _is_only_a_detail(text: str) -> bool:
    if (note := find_note(text)) and not note.start:
        return True
    spans = [(each.start, each.end) for each in find_urgency(text)]
    spans += [(each.start, each.end) for each in find_schedules(text)]
    rest = "".join(" " if any(start <= at < end for start, end in spans) else letter for at, letter in enumerate(text))
    return bool(spans or find_links(text)) and not _terms(rest)


def _says_when_to_work(schedule: Schedule, text: str, title: str) -> bool:
    """Whether a rule stands alone or with the title's own verb. In "it fails every night, I'll fix it" it does not."""
    clause = normalised(" ".join(clause_around(text, schedule.start, schedule.end)))
    words = [word for word in words_of(title) if word.key not in normalised(text[schedule.start : schedule.end])]
    verbs = [word.key[:1] for word in words if word.kind is WordClass.VERB or word.key in lexicon().words["verb"]]
    verb = verbs[:1] if has_han(title) and verbs else [word.key for word in words[:1]]
    has_verb = any(each in clause for each in verb) or _terms(clause) >= terms_of(title)
    return may_date_work(schedule, text) and (has_verb or not _terms(clause))


def _with_plain_title(todo: Todo, texts: list[CitedText]) -> Todo:
    """The title without what now stands beside it: the rule, a stray time, "urgently"."""
    title = todo.title
    for cited in texts:
        for schedule in (each for each in find_schedules(cited.text) if each.recurrence == todo.repeats):
            title = _without_part_of(title, cited.text[schedule.start : schedule.end])
    if todo.due and (times := find_times(title)) and times[-1].end == len(title):
        title = title[: times[-1].start]
    title = _URGENT_LABEL.sub("", title) if todo.urgent else title
    if title == todo.title:
        return todo
    title = _LEFT_OVER.sub("", " ".join(title.split()))
    return replace(todo, title=title[:1].upper() + title[1:]) if terms_of(title) else todo


def _without_part_of(title: str, phrase: str) -> str:
    """A title may have kept only part of a phrase, such as "of every month"."""
    plain = normalised(title)
    start, _, size = SequenceMatcher(None, plain, normalised(phrase), autojunk=False).find_longest_match()
    if not re.search(r"every|each|ly\b|days\b|once|[每隔]|天天", plain[start : start + size]):
        return title
    rest = title[start + size :]
    return title[:start] + (rest if has_han(title) else f" {rest}")
