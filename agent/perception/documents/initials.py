"""Replaces the initials to which minutes give their actions with the names that they stand for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from agent.language.script import has_han
from agent.perception.documents.speakers import TITLE

_INITIALS = r"(?:[A-Z]\.){1,2}[A-Z]\.?|[A-Z][a-z]?[A-Z]{1,2}[a-z]?"
_WORD = r"[^\W\d_a-z\u3400-\u9fff](?:[^\W\d_A-Z\u3400-\u9fff]|['’-][A-Z])(?:[^\W\d_\u3400-\u9fff]|['’-]){0,30}"
_NAME = (
    rf"{_WORD}(?: (?:(?:[A-Z]\.?|van|von|der?|den|da|di|del|la|bin|al) ){{0,2}}{_WORD}){{0,3}}|[\u3400-\u9fff]{{2,4}}"
)
_ALONE = rf"(?<![A-Za-z0-9.#_-])({_INITIALS})(?![A-Za-z0-9_])"
_ENTRY = re.compile(r"(?:[(（][^()（）\n]{0,80}[)）]|[^,;，；、\n])+")  # one attendee, with any role in brackets
_INTRODUCED = re.compile(rf"({_WORD} {_WORD}) \(({_INITIALS})\)")
# An owner stands apart or opens a clause, which "the PR to review" and "Phase IV" do not.
_BEFORE_AN_OWNER = re.compile(
    r"(?:^|[^\w\s]|\n|\t|\b(?:and|ask|asked|by|for|with|ACTION|Action|that)|[\u3400-\u9fff]) *$"
)
_AFTER_AN_OWNER = re.compile(
    r" *(?:$|[^\w\s]|\n|\t|[\u3400-\u9fff]|(?:to|will|shall|and|is|has|can|should|must|needs|said|by|\w+ed)\b)"
)
# Unless the minutes say that these are someone's initials, they are departments and the like.
_ABBREVIATIONS = frozenset({
    "AGM", "AI", "AM", "AOB", "AP", "API", "CC", "CEO", "CFO", "CI", "COO", "CS", "CTO", "DB", "EOD", "ETA", "EU",
    "FYI", "HR", "ID", "IT", "KPI", "ML", "NB", "OK", "PDF", "PM", "PO", "PR", "PS", "QA", "SEO", "TBC", "TBD",
    "UI", "UK", "US", "UX", "VAT", "VP",
})  # fmt: skip


def people_by_initials(text: str, attendance: str, team: Sequence[str]) -> dict[str, str]:
    """Initials that the minutes declare, then those of attendees, then those of the team. Shared ones are left out."""
    entries = [entry for part in _ENTRY.findall(TITLE.sub("", attendance)) for entry in re.split(" and | & ", part)]
    named = [(match[0], entry) for entry in entries if (match := re.search(_NAME, re.sub(_ALONE, ",", entry)))]
    declared = [(letters, name) for name, entry in named for letters in re.findall(_ALONE, entry)]
    declared += [(letters, name) for name, letters in _INTRODUCED.findall(text) if letters in _initials_of(name)]
    declared = [(letters.replace(".", ""), name) for letters, name in declared if _could_stand_for(letters, name)]
    given = {name for name, _ in named}
    attendees = given | {name for name in team if name.partition(" ")[0] in given}
    found: dict[str, set[str]] = {}
    for pairs in (_derived(team), _derived(attendees - {name for _, name in declared}), declared):
        tier = defaultdict(set)
        for letters, name in pairs:
            tier[letters].add(name)
        found |= tier
    return {letters: name for letters, (name, *others) in found.items() if not others}


def with_names(text: str, people: dict[str, str]) -> str:
    def name_for(match: re.Match[str]) -> str:
        name = people.get(match[1].replace(".", ""))
        before = text[max(0, match.start() - 20) : match.start()]
        stands_apart = _BEFORE_AN_OWNER.search(before) and _AFTER_AN_OWNER.match(text, match.end())
        is_owner = stands_apart or before == "ACTION: "
        return name if name and is_owner and name not in before else match[0]

    def joined(match: re.Match[str]) -> str:
        owners = match[0].split("/")
        return " and ".join(owners) if all(owner in people for owner in owners) else match[0]

    text = re.sub(r"\b[A-Z]{2,3}(?:/[A-Z]{2,3}){1,5}\b", joined, text)
    return re.sub(_ALONE, name_for, text)


def _could_stand_for(letters: str, name: str) -> bool:
    """Tells "Ana Ruiz (AR)" from "Ana Ruiz (HR)"."""
    if letters in _initials_of(name):
        return True
    return letters not in _ABBREVIATIONS and (has_han(name) or letters[0] == name[0])


def _derived(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((letters, name) for name in names for letters in _initials_of(name) - _ABBREVIATIONS)


def _initials_of(name: str) -> set[str]:
    """Mary-Jane van Dam may be MD, MJD or MJVD."""
    words = TITLE.sub("", re.sub(r"[(（|,].*", "", name)).split()
    if len(words) < 2 or has_han(name):
        return set()
    parts = [part for word in words for part in word.split("-") if part]
    forms = ([words[0], words[-1]], words, parts, [part for part in parts if part[0].isupper()])
    return {"".join(unicodedata.normalize("NFD", word)[0] for word in form).upper() for form in forms}
