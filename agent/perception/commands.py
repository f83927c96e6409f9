"""Parses simple chat commands without a model. Open questions, several steps and ordinary chat are not commands."""

import re
from dataclasses import replace
from functools import cached_property

from agent.language.deadlines import find_deadlines, read_date
from agent.language.lexicon import lexicon
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.language.times_of_day import find_times
from agent.perception.absences import read_absence
from agent.perception.command_phrases import CommandPhrase, cue, is_word, phrases
from agent.perception.todo_text import parse_todo
from agent.perception.typed_details import split_details
from domain.commands import Command, Verb
from domain.excerpts import unquoted
from domain.people import Roster
from domain.requests import Request
from domain.teams import Team
from domain.todos import TODO_ID, find_todo_ids, todo_id
from domain.work_calendar import zone_of

MAX_LENGTH = 600
MAX_NAME_WORDS = 3

_LINK = re.compile(r"https?://[!-~]*[\w/=]")
_MARKED_IDS = re.compile(rf"(?i)[`*_]{{1,3}}((?:{TODO_ID}[ ,、]{{0,2}})+)[`*_]{{1,3}}")  # in code, bold or italics
# The field that each slot of a `set` phrase fills, and its value if that is not the slot's own words.
_FIELDS = {
    **{name: (name, "") for name in ("repeats", "requester", "links", "note")},
    "time": ("due_time", ""),
    "urgent": ("urgent", "yes"),
    "calm": ("urgent", "no"),
    "once": ("repeats", "-"),
    "nonote": ("note", "-"),
    "nolinks": ("links", "-"),
}


def read_command(request: Request, team: Team, roster: Roster) -> Command | None:
    """The command in a request, or None. Unless the bot is addressed, it has to be unmistakable."""
    if len(request.text) > MAX_LENGTH:
        return None
    command = _CommandParser(request, team, roster).command() or _absence(request, team, roster)
    return command if command and (request.addressed or command.unmistakable) else None


def _absence(request: Request, team: Team, roster: Roster) -> Command | None:
    """With a todo's id in it, a request asks for more than a note of the absence."""
    local = replace(team, timezone=zone_of(team, roster.get(request.sender)).key)
    report = read_absence(request.text, request.event.time, local, to_bot=request.addressed)
    if report is None or find_todo_ids(request.text):
        return None
    return Command(Verb.AWAY, absence=report, unmistakable=True)


class _CommandParser:
    def __init__(self, request: Request, team: Team, roster: Roster) -> None:
        self._request, self._team, self._roster = request, team, roster
        text = " ".join(_MARKED_IDS.sub(r"\1", request.text).split())
        found = re.match(rf"(?:[ ,.!。/`*_]|(?:{cue('opening')}|{cue('asking')})(?![a-z]))*", normalised(text))
        opening = found[0] if found else ""
        self._text = text[len(opening) :]
        self._normalised = normalised(self._text)
        self._is_polite_request = re.search(cue("asking"), opening) is not None

    @cached_property
    def _names(self) -> Names:
        return Names(self._roster)

    def command(self) -> Command | None:
        for phrase in (phrase for phrase in phrases() if phrase.is_verbatim):
            if slots := phrase.slots(self._normalised):
                return self._build(phrase, {name: self._text[place] for name, place in slots.items()})
        if re.search(cue("further_step"), self._normalised):
            return None
        closing = f"{cue('closing')}|for me|好?吗" if self._is_polite_request else cue("closing")
        with_text = _without_ending(self._normalised, closing, r"[ ,.!?。~]")
        without_text = _without_ending(self._normalised, f"{closing}|{cue('small_talk')}", r"\W|_|:[a-z_+1]+:")
        is_question = not self._is_polite_request and re.search(cue("question"), _LINK.sub("", self._normalised))
        is_doubted = re.search("[❓❔🤔❌]", self._normalised)
        for phrase in phrases():
            if (is_question or is_doubted) and not phrase.verb.only_reads:
                continue
            slots = phrase.slots(with_text if phrase.takes_text else without_text)
            if slots is not None and (command := self._build(phrase, {n: self._text[s] for n, s in slots.items()})):
                return command
        return None

    def _build(self, phrase: CommandPhrase, slots: dict[str, str]) -> Command | None:
        ids = normalised(slots.get("todos", ""))
        command: Command | None = Command(
            phrase.verb,
            tuple(dict.fromkeys(todo_id(int(number)) for number in re.findall(TODO_ID, ids))),
            fields=tuple((name, value or slots[slot]) for slot, (name, value) in _FIELDS.items() if slot in slots),
            incomplete=phrase.kind == "bare",
            # Between colleagues "#12" may be a pull request, and "can you" is meant for one of them.
            unmistakable=phrase.kind in ("plain", "named") and "#" not in ids and not self._is_polite_request,
        )
        fills = {"who": self._with_owner, "owners": self._with_owner, "when": self._with_date, "text": self._with_text}
        for slot, fill in fills.items():
            if command and slot in slots:
                command = fill(command, slots[slot].strip())
        if command and (command.unknown_name or command.unknown_date) and phrase.kind != "named":
            return None
        return None if command and phrase.kind == "vague" and not self._is_work(command) else command

    def _is_work(self, command: Command) -> bool:
        title = normalised(command.words)
        openings = (title[:1], title[:2]) if has_han(title[:1]) else title.split()[:1]
        opens_with_verb = not lexicon().words["verb"].isdisjoint(openings)
        return opens_with_verb or bool(command.due or command.fields) or self._request.event.text.startswith("/")

    def _with_owner(self, command: Command, name: str) -> Command | None:
        if is_word("me", name):
            return replace(command, owner=self._roster.id_of(self._request.sender), about_asker=True)
        if is_word("nobody", name):
            return command if command.verb is Verb.ASSIGN and command.unmistakable else None
        if owner := self._mentioned(name):
            return replace(command, owner=owner)
        if command.verb is Verb.ASSIGN:
            owners, unknown = read_owner_list(name, self._person_called)
            if unknown is None:
                return replace(command, owner=owners[0], co_owners=owners[1:])
            if owners and command.unmistakable and unknown.isalpha() and "," not in name and not self._dates_in(name):
                return replace(command, unknown_name=unknown)
        if re.search(cue("more"), normalised(name)):
            return None
        if person := self._names.resolve(name):
            return replace(command, owner=person.id)
        says_more = len(name.split()) > MAX_NAME_WORDS or self._dates_in(name)
        return None if says_more else replace(command, unknown_name=name)

    def _person_called(self, name: str) -> str | None:
        if is_word("me", name):
            return self._roster.id_of(self._request.sender)
        if re.search(cue("more"), normalised(name)):
            return None
        person = self._names.resolve(name)
        return self._mentioned(name) or (person.id if person else None)

    def _mentioned(self, name: str) -> str | None:
        """The person whom an @-mention with this text points to. It tells two people of one name apart."""
        accounts = (mention.account for mention in self._request.event.mentions if mention.text == name)
        return self._roster.id_of(next(accounts, None))

    def _with_date(self, command: Command, words: str) -> Command | None:
        if is_word("no_date", words):
            return command
        if re.search(cue("more"), re.sub(r"day after|(?<=day),|,(?= \d{4})", "", normalised(words))):
            return None
        if command.verb is Verb.DUE and (times := find_times(words)):
            command = replace(command, fields=(("due_time", str(times[-1])),))
            words = re.sub(r"(?i)\bat \d\d?$", "", words).strip() or "today"  # the date grammar knows no bare hour
        if (day := read_date(words, self._request.event.time, self._team)) is None:
            return replace(command, unknown_date=words)
        rest = f"by {words}"
        for found in self._dates_in(rest)[-1:]:
            rest = rest.replace(found, "")
        is_only_a_date = rest == f"by {words}" and len(words.split()) <= MAX_NAME_WORDS
        return replace(command, due=day) if is_only_a_date or re.fullmatch(r"(by|the|on|\W)*", rest) else None

    def _dates_in(self, words: str) -> list[str]:
        return [found.words for found in find_deadlines(words, self._request.event.time, self._team)]

    def _with_text(self, command: Command, text: str) -> Command | None:
        if command.verb in (Verb.REMEMBER, Verb.FORGET):
            is_other = re.fullmatch(cue(f"not_to_{command.verb}"), normalised(text))
            return None if is_other else replace(command, words=text)
        if command.verb is Verb.LINK:
            platform, native = re.split(r"[ :]+", normalised(text))
            return replace(command, words=f"{platform}:{native.upper()}")
        if command.verb is Verb.SEARCH:
            return replace(command, words=unquoted(text))
        if re.match(f"{TODO_ID}|{cue('no_work')}", normalised(text)):
            return None
        said = replace(self._request.event, speaker=self._request.sender)
        text, fields = split_details(text, said.links, said.time, self._team)
        command = replace(command, fields=tuple(fields.items()))
        todo = parse_todo(text, said, self._team, self._roster, self._names)
        if command.verb is Verb.TRACK and todo.title:
            return None
        return replace(
            command, words=todo.title, owner=todo.owner or command.owner, co_owners=todo.co_owners, due=todo.due
        )


def _without_ending(text: str, words: str, marks: str) -> str:
    ending = re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{words}|{marks})\Z")
    while found := ending.search(text, max(0, len(text) - 30)):
        text = text[: found.start()]
    return text
