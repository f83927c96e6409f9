"""Parses the commands that a reviewer types at the terminal's prompt."""

import re
import unicodedata

from domain.todos import parse_todo_id

ONE_OR_MORE = -1
BARE_VERBS = ("approve", "reject", "new", "list", "quit")
TODO_COUNT_BY_VERB = dict.fromkeys(BARE_VERBS, 0) | {"edit": 1, "set": 1, "merge": 2}
TODO_COUNT_BY_VERB |= {"drop": ONE_OR_MORE, "keep": ONE_OR_MORE}
SYNONYMS = {"add": "new", "y": "approve", "yes": "approve", "exit": "quit"}
POSSIBLY = re.compile(r"(p|possibly|take)(-?[0-9]{1,4})?([\s,、]+(p-?)?[0-9]{1,4})*")


def parse_review_command(line: str | None) -> tuple[str | None, list[str]]:
    """Parse "d 3 5", "drop T-3" or "a" into a verb and todo ids. No verb unless the whole line fits: not "a moment".

    "p" lists the suggestions, and "p 2" takes one in: its verb comes with labels such as P-2 in place of ids.
    """
    if line is None:
        return "quit", []
    typed = unicodedata.normalize("NFKC", line).lower().strip()  # a Chinese keyboard types full-width letters
    if POSSIBLY.fullmatch(typed):
        labels = [f"P-{int(number)}" for number in re.findall("[0-9]+", typed)]
        return ("take", list(dict.fromkeys(labels))) if labels else ("possibly", [])
    word, *rest = re.split(r"[\s,、]+", re.sub(r"^([a-z]+)(?=[0-9])", r"\1 ", typed))
    verb = SYNONYMS.get(word) or next((verb for verb in TODO_COUNT_BY_VERB if word and verb.startswith(word)), None)
    if verb in ("approve", "reject") and rest == ["all"]:
        rest = []
    named = [parse_todo_id(part) for part in rest if part not in ("", "into")]
    todos = [todo for todo in named if todo]
    wanted = TODO_COUNT_BY_VERB.get(verb or "")
    if len(todos) == len(named) and (wanted == len(todos) or (wanted == ONE_OR_MORE and todos)):
        return verb, todos
    return None, []
