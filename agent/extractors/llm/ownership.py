"""Checks whom a model names as a todo's owners, and which members of a group it says have done their own."""

from collections.abc import Mapping, Sequence
from typing import Any

from agent.extractors.groups import group_asked_in
from agent.extractors.llm.claims import Claim, TranscriptLine
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.tokens import folded
from agent.perception.grammar.group_requests import audiences_in
from domain.changes import Finding
from domain.extraction import Week
from domain.people import EVERYONE
from domain.todos import NOT_BLOCKED, Status, Todo


class Ownership:
    def __init__(self, week: Week, names: Mapping[str, str]) -> None:
        """`names` are the people as the model saw them, by Person.id."""
        self._week, self._names = week, Names(week.roster)
        self._shown = {name.casefold(): person for person, name in names.items()}

    def values(
        self, claim: Claim, known: Todo | None, cited: Sequence[TranscriptLine], findings: list[Finding]
    ) -> dict[str, Any]:
        """The claim's owners as the fields of a Todo. A group stays whole, whichever of its members the model names."""
        name = claim.owner.casefold().removeprefix("@")
        if name in ("", "none"):
            return {}
        owners, unknown = ((), None) if name == "nobody" else self._people(claim.owner)
        if unknown is not None:
            findings.append(Finding("unknown_owner", unknown))
            return {}
        if known and known.by_each and set(owners) <= {*known.owners, EVERYONE}:
            return {}
        by_each = owners == (EVERYONE,)
        if by_each:
            owners = group_asked_in(cited[0].event, self._week)[0] if cited else ()
        return {"owner": next(iter(owners), None), "co_owners": owners[1:], "by_each": by_each and bool(owners)}

    def doubt(self, claim: Claim, values: Mapping[str, Any], cited: Sequence[TranscriptLine]) -> Finding | None:
        """Why a person has to look at the owners: one of them is in no cited message, or the group is unclear."""
        if "owner" in values and cited and self._people(claim.owner)[0] == (EVERYONE,):
            is_said = any(next(audiences_in(folded(line.text)), None) for line in cited)
            unsaid = None if is_said else Finding("owner_not_in_source", claim.owner)
            return group_asked_in(cited[0].event, self._week)[1] or unsaid
        named = filter(None, (values.get("owner"), *values.get("co_owners", ())))
        missing = next((owner for owner in named if owner not in self._involved(cited)), None)
        return Finding("owner_not_in_source", self._week.roster.name_of(missing) or missing) if missing else None

    def for_group(
        self, claim: Claim, values: Mapping[str, Any], known: Todo | None, cited: Sequence[TranscriptLine]
    ) -> dict[str, Any]:
        """The values with a group's ticks. What only members have said closes, moves and blocks nothing for all."""
        if not values.get("by_each", known and known.by_each):
            return dict(values)
        members = known.owners if known and "owner" not in values else (values["owner"], *values.get("co_owners", ()))
        news = cited if known else cited[1:]
        speakers = [self._week.roster.id_of(line.event.speaker) for line in news if not line.is_context]
        ticks = {person for name in claim.done_by if (person := self._person(name)) in self._involved(news)}
        kept = dict(values)
        if speakers and speakers[-1] in members:
            if values.get("status") is Status.DONE and not claim.done_by:
                ticks.add(speakers[-1])
            withheld = {"status", *NOT_BLOCKED}
            if known and set(speakers) <= set(members):
                withheld.add("due")
            kept = {name: value for name, value in values.items() if name not in withheld}
        ticked = tuple(member for member in members if member in ticks and not (known and member in known.done_by))
        return kept | {"done_by": ticked} if ticked else kept

    def _people(self, text: str) -> tuple[tuple[str, ...], str | None]:
        shown = self._shown.get(text.casefold().removeprefix("@"))
        return ((shown,), None) if shown else read_owner_list(text, self._person)

    def _person(self, name: str) -> str | None:
        person = self._names.resolve(name)
        return self._shown.get(name.casefold().removeprefix("@")) or (person.id if person else None)

    def _involved(self, lines: Sequence[TranscriptLine]) -> set[str | None]:
        """Whoever wrote one of the lines, or is named in one."""
        accounts = [line.event.speaker for line in lines] + [m.account for line in lines for m in line.event.mentions]
        named = {match.person.id for line in lines for match in self._names.find(line.text)}
        return {*named, *map(self._week.roster.id_of, filter(None, accounts))}
