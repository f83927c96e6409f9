"""Reads the people, dates and free text that stand in a command's slots.

The grammars are slow to import, so each is imported for the first slot that needs it.
"""

import re
from dataclasses import replace
from functools import cached_property

from agent.language.lexicon import lexicon
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.perception.command_phrases import command_pattern, is_word
from domain.commands import Command, Verb
from domain.excerpts import unquoted
from domain.people import Roster
from domain.requests import Request
from domain.teams import Team
from domain.todos import TODO_ID

MAX_NAME_WORDS = 3


class SlotReader:
    """Each `with_` method returns the command with that slot filled in, or None if the words say something else."""

    def __init__(self, request: Request, team: Team, roster: Roster) -> None:
        self._request, self._team, self._roster = request, team, roster

    @cached_property
    def names(self) -> Names:
        return Names(self._roster)

    def is_work(self, command: Command) -> bool:
        """Whether a vague "add …" is meant as a todo."""
        has_details = bool(command.due or command.fields)
        return opens_with_verb(normalised(command.words)) or has_details or self._request.event.text.startswith("/")

    def with_owner(self, command: Command, name: str) -> Command | None:
        if is_word("me", name):
            return replace(command, owner=self._roster.id_of(self._request.sender), about_asker=True)
        if is_word("nobody", name):
            return command if command.verb is Verb.ASSIGN and command.unmistakable else None
        if owner := self._mentioned(name):
            return replace(command, owner=owner)
        if command.verb is Verb.ASSIGN:
            owners, unknown = read_owner_list(name, self.person_called)
            if unknown is None:
                return replace(command, owner=owners[0], co_owners=owners[1:])
            if owners and command.unmistakable and unknown.isalpha() and "," not in name and not self._dates_in(name):
                return replace(command, unknown_name=unknown)
        if re.search(command_pattern("more"), normalised(name)):
            return None
        if person := self.names.resolve(name):
            return replace(command, owner=person.id)
        says_more = len(name.split()) > MAX_NAME_WORDS or self._dates_in(name)
        return None if says_more else replace(command, unknown_name=name)

    def person_called(self, name: str) -> str | None:
        if is_word("me", name):
            return self._roster.id_of(self._request.sender)
        if re.search(command_pattern("more"), normalised(name)):
            return None
        person = self.names.resolve(name)
        return self._mentioned(name) or (person.id if person else None)

    def _mentioned(self, name: str) -> str | None:
        """The person whom an @-mention with this text points to. It tells two people of one name apart."""
        accounts = (mention.account for mention in self._request.event.mentions if mention.text == name)
        return self._roster.id_of(next(accounts, None))

    def with_date(self, command: Command, words: str) -> Command | None:
        from agent.language.deadlines import read_date
        from agent.language.times_of_day import find_times

        if is_word("no_date", words):
            return command
        if re.search(command_pattern("more"), re.sub(r"day after|(?<=day),|,(?= \d{4})", "", normalised(words))):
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
        from agent.language.deadlines import find_deadlines

        return [found.words for found in find_deadlines(words, self._request.event.time, self._team)]

    def with_text(self, command: Command, text: str) -> Command | None:
        if command.verb in (Verb.REMEMBER, Verb.FORGET):
            is_other = re.fullmatch(command_pattern(f"not_to_{command.verb}"), normalised(text))
            return None if is_other else replace(command, words=text)
        if command.verb is Verb.LINK:
            platform, native = re.split(r"[ :]+", normalised(text))
            return replace(command, words=f"{platform}:{native.upper()}")
        if command.verb is Verb.SEARCH:
            asks_more = unquoted(text) == text and re.search(command_pattern("not_to_search"), normalised(text))
            return None if asks_more else replace(command, words=unquoted(text))
        if re.match(f"{TODO_ID}|{command_pattern('no_work')}", normalised(text)):
            return None
        from agent.perception.todo_text import parse_todo
        from agent.perception.typed_details import split_details

        said = replace(self._request.event, speaker=self._request.sender)
        text, fields = split_details(text, said.links, said.time, self._team)
        command = replace(command, fields=tuple(fields.items()))
        todo = parse_todo(text, said, self._team, self._roster, self.names)
        if command.verb is Verb.TRACK and todo.title:
            return None
        owner, due = todo.owner or command.owner, todo.due or command.due
        return replace(command, words=todo.title, owner=owner, co_owners=todo.co_owners, due=due)


def opens_with_verb(title: str) -> bool:
    """Whether a normalised title opens with a verb of work."""
    openings = (title[:1], title[:2]) if has_han(title[:1]) else title.split()[:1]
    return not lexicon().words["verb"].isdisjoint(openings)
