"""How near a list of todos comes to a case's labels. docs/development/accuracy.md defines the measures."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from domain.todos import Todo
from pipelines.evaluation.case_files import Case, Label
from pipelines.evaluation.replay import Ledger

LEADING_EVIDENCE = 4


@dataclass(frozen=True, slots=True)
class Score:
    tally: Counter[str] = field(default_factory=Counter)
    mistakes: tuple[str, ...] = ()

    def __add__(self, other: "Score") -> "Score":
        return Score(self.tally + other.tally, self.mistakes + other.mistakes)

    @property
    def measures(self) -> dict[str, float]:
        listed, labelled, found = (self.tally[name] for name in ("listed", "labelled", "found"))
        ratios = {
            "found": (2 * found, listed + labelled),
            "precision": (found, listed),
            "recall": (found, labelled),
            "owner": (self.tally["owner"], found),
            "due": (self.tally["due"], found),
            "status": (self.tally["status"], self.tally["weeks"]),
            "exact": (2 * self.tally["exact"], listed + labelled),
            "closures": (self.tally["rightly closed"], self.tally["closed"]),
            "twins": (self.tally["twins"], listed),
        }
        return {name: part / whole if whole else 0.0 for name, (part, whole) in ratios.items()}


def score(case: Case, ledgers: list[Ledger]) -> Score:
    listed = ledgers[-1] if ledgers else {}
    matches = match(case.labels, listed.values())
    total = Score()
    for label in case.labels:
        if not label.optional:
            total += _score_label(case, label, matches.get(label), ledgers)
    matched = {todo.id for todo in matches.values()}
    for todo in listed.values():
        if todo.id not in matched and not case.partial:
            is_twin = any(fits(todo, label) for label in case.labels)
            line = (
                f"{'twin' if is_twin else 'extra':7} {todo.title} {_messages(cited.message for cited in todo.evidence)}"
            )
            total += Score(Counter(listed=1, twins=is_twin), (line,))
    return total


def match(labels: Iterable[Label], todos: Iterable[Todo]) -> dict[Label, Todo]:
    """Pair each label with one todo at most, the right owner first and then the most evidence in common."""
    listed = list(todos)
    pairs = [(label, todo) for label in labels for todo in listed if fits(todo, label)]
    pairs.sort(key=lambda pair: (pair[1].owner != pair[0].final.owner, -shared_evidence(pair[1], pair[0])))
    matches: dict[Label, Todo] = {}
    for label, todo in pairs:
        if label not in matches and todo not in matches.values():
            matches[label] = todo
    return matches


def fits(todo: Todo, label: Label) -> bool:
    return label.is_named_in(todo.title) and shared_evidence(todo, label) > 0


def shared_evidence(todo: Todo, label: Label) -> int:
    return len(label.evidence.intersection(cited.message for cited in todo.evidence[:LEADING_EVIDENCE]))


def _score_label(case: Case, label: Label, todo: Todo | None, ledgers: list[Ledger]) -> Score:
    if todo is None:
        cited = _messages(sorted(label.evidence, key=lambda message: (len(message), message)))
        return Score(Counter(labelled=1), (f"missed  {label.title} {cited}",))
    wanted = label.final
    compared = {
        "owner": (case.roster.name_of(todo.owner), case.roster.name_of(wanted.owner)),
        "due": (todo.due, wanted.due),
        "status": (todo.status, wanted.status),
    }
    wrong = {name: pair for name, pair in compared.items() if pair[0] != pair[1]}
    tally = Counter(labelled=1, listed=1, found=1, owner="owner" not in wrong, due="due" not in wrong, exact=not wrong)
    if not todo.is_open:
        tally.update({"closed": 1, "rightly closed": "status" not in wrong})
    for state, ledger in zip(label.weeks, ledgers, strict=True):
        if state:
            tally.update(weeks=1, status=todo.id in ledger and ledger[todo.id].status is state.status)
    cited = _messages(cited.message for cited in todo.evidence)
    return Score(
        tally, tuple(f"{name:7} {todo.title}: {got}, not {right} {cited}" for name, (got, right) in wrong.items())
    )


def _messages(ids: Iterable[str]) -> str:
    return f"[{', '.join(ids)}]"
