"""A piece of work that one clause seems to name, before it is compared with the others of its message."""

from dataclasses import dataclass, field

from agent.language.clauses import Clause
from agent.perception.grammar.actions import VerbPhrase
from domain.frames import Intent

# Forms, as the cue files name them.
FORMS_NEEDING_ADDRESSEE = frozenset({"order", "imperative", "yixia", "ought"})  # ask nothing unless a name is said
SUBJECTLESS_FORMS = frozenset({"dateless", "clipped"})  # "sending it Friday", 周五前发
AMBIGUOUS_FORMS = (
    FORMS_NEEDING_ADDRESSEE
    | SUBJECTLESS_FORMS
    | {"loose", "bare", "named", "terse", "plain", "present", "yao", "thing", "want", "should"}
)

NO_ACTION = VerbPhrase("", frozenset(), "light")


@dataclass(slots=True, eq=False)
class Candidate:
    at: int  # which clause
    intent: Intent
    form: str
    action: VerbPhrase
    person: str | None
    marks: set[str] = field(default_factory=set)
    related: list[Clause] = field(default_factory=list)  # in a nested list, the lines that give its owner or its day

    @property
    def is_ambiguous(self) -> bool:
        """Whether ordinary talk shares its form."""
        return self.form in AMBIGUOUS_FORMS

    @property
    def clarity(self) -> int:
        """How plainly it says who is to do the work, from 0 to 2."""
        if self.intent is Intent.NEED or self.form in FORMS_NEEDING_ADDRESSEE | SUBJECTLESS_FORMS | {"yao"}:
            return 0
        return 1 if self.is_ambiguous else 2
