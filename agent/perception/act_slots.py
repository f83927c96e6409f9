"""Builds an act from the words in a phrase's slots."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from agent.language.lexicon import lexicon
from agent.language.script import has_han, normalised
from agent.language.shifts import is_span
from agent.perception.act_phrases import ActPhrase, act_pattern
from agent.perception.command_phrases import command_pattern, is_word, todo_ids_in
from agent.perception.command_slots import SlotReader, opens_with_verb
from agent.perception.todo_references import read_reference
from domain.commands import Act, Command, Mood, Reference, Verb
from domain.excerpts import unquoted
from domain.people import Roster
from domain.requests import Request
from domain.teams import Team

_THEIR_TODOS = re.compile(
    r"(?:all )?(?:of )?(?:his |her |their |the |他的?|她的?)?(?:open |(?P<late>overdue|late|逾期|过期) ?的?)?"
    r"(?:to-?dos|tasks|items|stuff|things|ones|work|待办|任务|事情?|活儿?|进度)"
)


class ActBuilder:
    def __init__(self, request: Request, team: Team, roster: Roster) -> None:
        self._slots, self._asker = SlotReader(request, team, roster), roster.id_of(request.sender)
        # The same words are tried in many phrases.
        self._person, self._with_date = cache(self._slots.person_called), cache(self._slots.with_date)

    def build(self, phrase: ActPhrase, slots: Mapping[str, str]) -> Act | None:
        """None unless every slot holds what it should."""
        people = {name: self._person(slots[name]) for name in ("whose", "by") if name in slots}
        span = slots.get("later") or slots.get("earlier") or ""
        did = _base_form(slots["did"]) if "did" in slots else ""
        is_misread = (span and not is_span(span)) or ("was" in slots and not self.is_date(slots["was"]))
        if None in people.values() or is_misread or did is None:
            return None
        if (command := self._command(phrase, slots)) is None:
            return None
        typed = normalised(slots.get("title", ""))
        is_whole = not re.search(command_pattern("more"), typed) and (
            command.verb is not Verb.ADD or phrase.mood is Mood.ORDER
        )
        act = Act(command, phrase.mood, shift=span, is_earlier="earlier" in slots, is_whole=is_whole)
        what = slots.get("what")
        if command.verb is Verb.NUDGE and people:
            if is_word("me", slots["whose"]):
                return None  # "remind me about the budget" asks what it is
            act = replace(act, command=replace(command, owner=people["whose"]))
            if what and (theirs := _THEIR_TODOS.fullmatch(normalised(what))):
                return replace(act, command=replace(act.command, only_overdue=bool(theirs["late"])))
        if what is None:
            return act
        if ids := todo_ids_in(normalised(what)):
            if (narrowed := _narrowed(Reference(ids=ids), people, did)) == Reference(ids=ids):
                return replace(act, command=replace(act.command, todos=ids))
            return replace(act, reference=narrowed) if len(ids) == 1 else None
        if (reference := read_reference(what, self._slots.names, lambda: self._asker)) is None:
            return None
        return replace(act, reference=_narrowed(reference, people, did))

    def is_date(self, words: str) -> bool:
        command = self._with_date(Command(Verb.DUE), words)
        return command is not None and command.due is not None

    def _command(self, phrase: ActPhrase, slots: Mapping[str, str]) -> Command | None:
        command: Command | None = phrase.command
        for name, words in slots.items():
            if command and name == "who":
                command = self._with_owner(command, words, phrase)
            elif command and name == "when":
                command = self._with_date(command, words)
                command = command if command and not command.unknown_date and not is_span(words) else None
            elif command and name in ("title", "reason"):
                command = replace(command, fields=(("title" if name == "title" else "blocker", unquoted(words)),))
            elif command and name == "text":
                command = self._with_new_todo(command, words, phrase.mood)
        return command

    def _with_owner(self, command: Command, name: str, phrase: ActPhrase) -> Command | None:
        """A stranger's name is kept, to be pointed out, only where the phrase ends in it and it looks like one."""
        if (owned := self._slots.with_owner(command, name)) is None:
            return None
        if command.verb is Verb.ADD and owned.owner == self._asker and phrase.parts[0].startswith("<ask>"):
            return None  # "get me the report"
        is_name = name.istitle() or re.fullmatch(r"@\S+|[小老].", name)
        is_last = phrase.mood is Mood.ORDER and phrase.parts[-2] == "who"
        return owned if not owned.unknown_name or (is_name and is_last) else None

    def _with_new_todo(self, command: Command, text: str, mood: Mood) -> Command | None:
        if (added := self._slots.with_text(command, text)) is None or (command.owner and added.owner != command.owner):
            return None
        return added if mood is not Mood.TERSE or _is_work(normalised(added.words)) else None


def _is_work(title: str) -> bool:
    """Whether a title reads as an order. In Chinese, the object or the recipient may come first."""
    is_order = opens_with_verb(title) or title.startswith(tuple("把给跟向和去"))
    return is_order and not re.search(act_pattern("no_work"), title)


def _narrowed(reference: Reference, people: Mapping[str, str | None], did: str) -> Reference:
    if did:
        reference = replace(reference, required=(*reference.required, did))
    if "by" in people and not reference.owner:  # one may finish a colleague's work
        return replace(reference, owner=people["by"], in_full=reference.words)
    return replace(reference, owner=people["whose"], in_full="") if "whose" in people else reference


def _base_form(verb: str) -> str | None:
    """The verb of which this is the past. Chinese has no such form."""
    word, words = normalised(verb), lexicon()
    if has_han(word):
        return word if word in words.words["verb"] else None
    return words.base_forms.get(word, word) if word in words.words["past"] else None
