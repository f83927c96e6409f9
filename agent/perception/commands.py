"""Parses simple chat commands without a model. Open questions, several steps and ordinary chat are not commands."""

import re
from dataclasses import replace

from agent.language.issue_keys import read_issue
from agent.language.script import normalised
from agent.perception.command_phrases import (
    PUNCTUATION,
    PUNCTUATION_OR_EMOJI,
    CommandPhrase,
    command_pattern,
    phrases,
    todo_ids_in,
    without_ending,
)
from agent.perception.command_slots import SlotReader
from domain.commands import Command, Verb
from domain.people import Roster
from domain.requests import Request
from domain.teams import Team
from domain.todos import TODO_ID, find_todo_ids
from domain.work_calendar import zone_of

MAX_LENGTH = 600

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
    from agent.perception.absences import read_absence  # it needs the grammar of dates, unlike most commands

    local = replace(team, timezone=zone_of(team, roster.get(request.sender)).key)
    report = read_absence(request.text, request.event.time, local, to_bot=request.addressed)
    if report is None or find_todo_ids(request.text):
        return None
    return Command(Verb.AWAY, absence=report, unmistakable=True)


class _CommandParser:
    def __init__(self, request: Request, team: Team, roster: Roster) -> None:
        self._slots, self._tracker = SlotReader(request, team, roster), team.tracker
        text = " ".join(_MARKED_IDS.sub(r"\1", request.text).split())
        courtesies = f"{command_pattern('opening')}|{command_pattern('asking')}"
        found = re.match(rf"(?:[ ,.!。/`*_]|(?:{courtesies})(?![a-z]))*", normalised(text))
        opening = found[0] if found else ""
        self._text = text[len(opening) :]
        self._normalised = normalised(self._text)
        self._is_polite_request = re.search(command_pattern("asking"), opening) is not None

    def command(self) -> Command | None:
        for phrase in (phrase for phrase in phrases() if phrase.is_verbatim):
            if slots := phrase.slots(self._normalised):
                return self._build(phrase, {name: self._text[place] for name, place in slots.items()})
        if re.search(command_pattern("further_step"), self._normalised):
            return None
        closing = command_pattern("closing") + ("|for me|好?吗" if self._is_polite_request else "")
        with_text = without_ending(self._normalised, closing, PUNCTUATION)
        small_talk = f"{closing}|{command_pattern('small_talk')}"
        without_text = without_ending(self._normalised, small_talk, PUNCTUATION_OR_EMOJI)
        without_links = _LINK.sub("", self._normalised)
        is_question = not self._is_polite_request and re.search(command_pattern("question"), without_links)
        is_doubted = re.search("[❓❔🤔❌]", self._normalised)
        for phrase in phrases():
            if (is_question or is_doubted) and not phrase.verb.only_reads:
                continue
            if phrase.verb.needs_tracker and self._tracker is None:
                continue
            slots = phrase.slots(with_text if phrase.takes_text else without_text)
            if slots is not None and (command := self._build(phrase, {n: self._text[s] for n, s in slots.items()})):
                return command
        return None

    def _build(self, phrase: CommandPhrase, slots: dict[str, str]) -> Command | None:
        ids = normalised(slots.get("todos", ""))
        verb = phrase.verb
        if self._tracker and read_issue(address := slots.get("links", ""), self._tracker):
            verb, slots = Verb.LINK_ISSUE, {"issue": address}  # "link T-12 https://…" with an issue's address
        command: Command | None = Command(
            verb,
            todo_ids_in(ids),
            words=slots.get("issue", ""),
            fields=tuple((name, value or slots[slot]) for slot, (name, value) in _FIELDS.items() if slot in slots),
            incomplete=phrase.kind == "bare",
            # Between colleagues "#12" may be a pull request, and "can you" is meant for one of them.
            unmistakable=phrase.kind in ("plain", "named") and "#" not in ids and not self._is_polite_request,
        )
        read = self._slots
        fills = {"who": read.with_owner, "owners": read.with_owner, "when": read.with_date, "text": read.with_text}
        for slot, fill in fills.items():
            if command and slot in slots:
                command = fill(command, slots[slot].strip())
        if command and (command.unknown_name or command.unknown_date) and phrase.kind != "named":
            return None
        return None if command and phrase.kind == "vague" and not read.is_work(command) else command
