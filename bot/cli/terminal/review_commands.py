"""What a reviewer types at the prompt."""

import re
import unicodedata

from domain.todos import parse_todo_id

SOME = -1
TODOS_NAMED = {
    "approve": 0,
    "reject": 0,
    "new": 0,
    "list": 0,
    "quit": 0,
    "edit": 1,
    "merge": 2,
    "drop": SOME,
    "keep": SOME,
}
OTHER_WORDS = {"add": "new", "y": "approve", "yes": "approve", "exit": "quit"}


def parse_review_command(line: str | None) -> tuple[str | None, list[str]]:
    """Read "d 3 5", "drop T-3" or "a". The verb is None unless all of the line makes sense: "a moment" is no yes."""
    if line is None:
        return "quit", []
    typed = unicodedata.normalize("NFKC", line).lower().strip()  # a Chinese keyboard types full-width letters
    word, *rest = re.split(r"[\s,、]+", re.sub(r"^([a-z]+)(?=[0-9])", r"\1 ", typed))
    verb = OTHER_WORDS.get(word) or next((verb for verb in TODOS_NAMED if word and verb.startswith(word)), None)
    if verb in ("approve", "reject") and rest == ["all"]:
        rest = []
    named = [parse_todo_id(part) for part in rest if part not in ("", "into")]
    todos = [todo for todo in named if todo]
    wanted = TODOS_NAMED.get(verb or "")
    if len(todos) == len(named) and (wanted == len(todos) or (wanted == SOME and todos)):
        return verb, todos
    return None, []
