"""Infers aliases, owners and skip rules from reviewers' corrections. Most are sure only once repeated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agent.language.names import Names
from agent.language.terms import terms_of, vague_terms, verb_terms
from agent.language.tokens import LETTER_RUN, folded, is_han
from agent.reflection.addressees import Addressee, addressees_in
from domain.memories import Rule
from domain.people import Roster
from domain.todos import Evidence, Todo


@dataclass(frozen=True, slots=True)
class Reassignment:
    todo: Todo  # as it was approved
    proposed: str | None  # the owner that the draft gave it


@dataclass(frozen=True, slots=True)
class Lesson:
    rule: Rule
    subject: str
    person: str | None
    confidence: float
    todos: tuple[Todo, ...]  # those that show it, the latest first


def infer_aliases(
    latest: Reassignment, earlier: Sequence[Reassignment], texts: Mapping[str, str], roster: Roster
) -> Iterator[Lesson]:
    """Infers that an unknown name in a request means the new owner. `texts` are the cited messages, by key."""
    names, owner = Names(roster), latest.todo.owner
    if (addressee := _unknown_addressee(latest, texts, roster, names)) is None:
        return
    alike = [
        other.todo
        for other in earlier
        if (again := _unknown_addressee(other, texts, roster, names)) and folded(again.word) == folded(addressee.word)
        if other.todo.evidence[0].key != latest.todo.evidence[0].key
    ]
    if all(roster.same(todo.owner, owner) for todo in alike):
        confidence = _confidence(1 + addressee.sure + len(alike))
        yield Lesson(Rule.ALIAS, addressee.word, owner, confidence, (latest.todo, *alike))


def infer_owners(latest: Todo, earlier: Sequence[Todo], ledger: Sequence[Todo], roster: Roster) -> Iterator[Lesson]:
    """Infers an owner for a kind of work that reviewers keep giving to one person, and that nobody else has."""
    theirs = [todo for todo in earlier if roster.same(todo.owner, latest.owner)]
    others = [todo for todo in ledger if todo.owner and not roster.same(todo.owner, latest.owner)]
    if shared := _shared_subject(latest, theirs, others):
        subject, todos = shared
        yield Lesson(Rule.OWNER, subject, latest.owner, _confidence(len(todos)), todos)


def infer_skip_rules(latest: Todo, earlier: Sequence[Todo], ledger: Sequence[Todo]) -> Iterator[Lesson]:
    """Infers a skip rule for a kind of work that was dropped from several digests, and never kept."""
    if shared := _shared_subject(latest, earlier, ledger):
        subject, todos = shared
        yield Lesson(Rule.SKIP, subject, None, _confidence(len(todos)), todos)


def _confidence(observations: int) -> float:
    return 1 - 0.5**observations


def _unknown_addressee(case: Reassignment, texts: Mapping[str, str], roster: Roster, names: Names) -> Addressee | None:
    """The one unknown name by which the request addressed someone, if that can only have been the new owner."""
    if not case.todo.evidence:
        return None
    request, *answers = case.todo.evidence
    if roster.same(request.speaker, case.todo.owner) or _taken_by_another(case, request, answers, roster):
        return None
    text = texts.get(request.key, "")
    addressees = list(addressees_in(text))
    if len(addressees) != 1 or names.resolve(addressees[0].word) or _is_in_a_name(addressees[0].word, roster):
        return None
    # With a known name in it too, the request may have been that person's. And a title's words are the work itself.
    is_plain = not names.find(text) and folded(addressees[0].word) not in folded(case.todo.title)
    return Addressee(addressees[0].word, addressees[0].sure and is_plain)


def _taken_by_another(case: Reassignment, request: Evidence, answers: Sequence[Evidence], roster: Roster) -> bool:
    """Whether the proposed owner answered. Then the name is likely theirs, and the reviewer only moved the work."""
    answered = {roster.id_of(cited.actor) for cited in answers} - {roster.id_of(request.speaker)}
    return roster.id_of(case.proposed) in answered - {None}


def _is_in_a_name(word: str, roster: Roster) -> bool:
    """Whether the word is part of anyone's name. This catches one that two people share, which resolves to neither."""
    names = (folded(name) for person in roster for name in (person.name, *person.aliases))
    return any(folded(word) in (name if is_han(word) else LETTER_RUN.findall(name)) for name in names)


def _shared_subject(
    latest: Todo, earlier: Sequence[Todo], against: Sequence[Todo]
) -> tuple[str, tuple[Todo, ...]] | None:
    """Words of the latest title that an earlier one has too, and that none of those `against` it has."""
    # Later in an English title, what could be a verb is a noun: "Send the invoice".
    action = terms_of(latest.title.partition(" ")[0]) & verb_terms()
    distinctive = terms_of(latest.title) - action - vague_terms()
    for other in earlier:
        subject = _as_in_title(distinctive & terms_of(other.title), latest.title)
        if (terms := terms_of(subject)) and not any(terms <= terms_of(todo.title) for todo in against):
            return subject, (latest, *(todo for todo in earlier if terms <= terms_of(todo.title)))
    return None


def _as_in_title(terms: frozenset[str], title: str) -> str:
    """These terms in the title's own words."""
    words = []
    for run in LETTER_RUN.findall(title):
        if is_han(run):
            starts = {at for at in range(len(run)) if folded(run[at : at + 2]) in terms}
            words += "".join(letter if {at, at - 1} & starts else " " for at, letter in enumerate(run)).split()
        elif not run.isdigit() and terms_of(run) & terms:
            words.append(run)
    return " ".join(words)
