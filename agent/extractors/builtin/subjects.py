"""What an act is about, when its own words do not say: the clause that "it" or 这个 stands for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.dialogue import DialogueTurn
from agent.language.terms import approx_word_count, kin_of
from domain.frames import Statement, Subject, WorkMention

TURNS, CLAUSES = 6, 6  # how far back and how far around to look
_TELLING = frozenset(
    [
        "problem",
        "asks",
        "question",
        "done",
        "when",
        "due",
        "need",
        "request",
        "call",
        "promise",
        "not",
        "social",
        "courtesy",
        "please",
        "yes",
        "listed",
        "quote",
    ]
)


@dataclass(frozen=True, slots=True, eq=False)
class SubjectOption:
    subject: Subject | None  # None when the act stands by itself
    source: DialogueTurn | None  # None when the subject is in the act's own message
    clues: frozenset[str]


def readings(message: MessageContext, act: WorkMention) -> list[SubjectOption]:
    size = approx_word_count(act.terms)
    need = (
        "vague"
        if not size
        else "pointer"
        if "pointer" in act.marks
        else "thin"
        if size <= 1
        else "fair"
        if size <= 2.5
        else "full"
    )
    script = "latin" if act.action.isascii() else "han"
    found = []
    if act.terms or act.action:
        alone = {
            f"alone:{need}",
            f"alone:{need}:{script}",
            f"alone:{act.intent}",
            *(f"alone:{mark}" for mark in act.marks & {"faint", "definite"}),
        }
        alone |= {f"alone:{need}:after a problem"} if message.open_problem else set()
        found.append(SubjectOption(None, None, frozenset(alone)))
    if act.form != "list" and (size <= 4 or need == "pointer"):
        found += _in_own_message(message, act, need)
        found += _in_earlier_turns(message, act, need) if need != "full" else ()
    return found


def likeliest(chances: Mapping[SubjectOption, float], act: WorkMention) -> SubjectOption | None:
    """A title with a few words too many costs less than one that says nothing, so standing alone has to win clearly."""
    needs_one = not act.terms or "pointer" in act.marks

    def worth(reading: SubjectOption) -> float:
        if reading.subject is None:
            return chances[reading] * (0.05 if needs_one else 0.35)
        if "before:han" in reading.clues or "the open problem" in reading.clues:
            return chances[reading] * (4 if approx_word_count(act.terms) <= 2 else 1.5)
        is_far_fetched = reading.source and not needs_one and not reading.subject.is_problem
        return chances[reading] * (0.25 if is_far_fetched else 1)

    return max(chances, key=worth, default=None)


def _in_own_message(message: MessageContext, act: WorkMention, need: str) -> Iterator[SubjectOption]:
    statements = message.frame.statements
    others = {other.clause for other in message.frame.acts if abs(other.clause - act.clause) <= CLAUSES}
    around = range(max(0, act.clause - CLAUSES), min(act.clause + CLAUSES, len(statements)))
    named = [at for at in around if statements[at].subject and at not in others]
    called = [at for at in around if at <= act.clause and act.person in statements[at].people]
    for at in named:
        if not any(min(at, act.clause) < other < max(at, act.clause) for other in others):
            side = "before" if at < act.clause else "after"
            if side == "after" and need in ("fair", "full"):
                continue
            clues = {side, f"{side}:{need}", f"{side}:{min(3, abs(at - act.clause))}"}
            clues |= {"same sentence"} if statements[at].sentence == statements[act.clause].sentence else set()
            clues |= {f"{side}:han"} if not act.action.isascii() else set()
            clues |= {"since the call" if at >= called[0] else "before the call"} if called else set()
            clues |= {"first named"} if at == named[0] else set()
            yield SubjectOption(statements[at].subject, None, frozenset((*clues, *_clause_clues(statements[at], act))))


def _in_earlier_turns(message: MessageContext, act: WorkMention, need: str) -> Iterator[SubjectOption]:
    frame = message.frame
    own_words = max(
        (approx_word_count(s.terms) for s in frame.statements[max(0, act.clause - CLAUSES) : act.clause] if s.subject),
        default=0,
    )
    for distance, turn in enumerate(message.earlier[:TURNS]):
        said = turn.frame
        shared = {"earlier", f"earlier:{need}", f"earlier:{act.intent}", f"turns:{min(distance, 3)}"}
        facts = {
            "own turn": said.speaker == frame.speaker,
            "to the speaker": said.addressee is not None and said.addressee == frame.speaker,
            "hours ago": (frame.event.time - said.event.time).total_seconds() > 2 * 3600,
            "turn shares words": not said.terms.isdisjoint(frame.terms),
            "turn has a problem": said.has("problem"),
            "the open problem": turn is message.open_problem,
            f"the open problem:{need}": turn is message.open_problem,
            "turn is long": approx_word_count(said.terms) > 4,
            "turn has work": any(item.likelihood > 0.4 and item.owner for item in turn.items),
            "has words of its own": own_words >= 2,
        }
        shared |= {fact for fact, holds in facts.items() if holds}
        shared |= (
            {"last by another"}
            if turn is next((t for t in message.earlier if t.frame.speaker != frame.speaker), None)
            else set()
        )
        named = [statement for statement in said.statements if statement.subject][:CLAUSES]
        for statement in named:
            first = ("first named",) if statement is named[0] else ()
            yield SubjectOption(statement.subject, turn, frozenset((*shared, *first, *_clause_clues(statement, act))))


def _clause_clues(statement: Statement, act: WorkMention) -> Iterator[str]:
    yield from (f"clause:{cue}" for cue in statement.cues & _TELLING)
    size = approx_word_count(statement.terms)
    yield from (f"size>{step}" for step in (1, 2, 3.5) if size > step)
    if statement.subject and statement.subject.thing:
        yield "has a thing"
    if not statement.terms.isdisjoint(act.terms):
        yield "shares words"
    if not kin_of(statement.terms).isdisjoint(kin_of(act.terms)):
        yield "kindred words"
