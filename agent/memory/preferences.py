"""Reads preferences on how the bot answers, and picks those that hold for one asker in one chat."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from agent.language.data_files import load_toml
from agent.language.tokens import folded
from domain.memories import Layer, Memory

_patterns = partial(load_toml, __package__, "preferences")
_CLAUSE_END = re.compile(r"[,;，；]| but | and (?=never|not|no |don't)| (?=not |without |rather than |instead of )")
_ALTERNATIVE = ("rather than", "instead of")


def is_about_answers(text: str) -> bool:
    return bool(re.search(_patterns()["about_answers"], folded(text)))


def speaks_for_oneself(text: str) -> bool:
    return bool(re.search(_patterns()["personal"], folded(text)))


def styles_in(text: str) -> dict[str, str]:
    """The language, length and layout that a preference asks for, each as a fixed instruction to the model."""
    clauses = _CLAUSE_END.split(folded(text)) if is_about_answers(text) else []
    wanted = " ".join(c for c in clauses if not (re.search(_patterns()["denial"], c) or c.startswith(_ALTERNATIVE)))
    return {
        aspect: instruction
        for aspect, styles in _patterns()["styles"].items()
        for instruction, pattern in reversed(styles.items())  # so that the first to match stays
        if re.search(pattern, wanted)
    }


def for_answer(
    entries: Sequence[Memory], is_asker: Callable[[str], bool], may_show: Callable[[Memory], bool]
) -> list[str]:
    """What the model is told, the strongest first: the asker's own before the team's, and then the newest.

    Where an entry's words may not be shown, only the styles that code has recognised in it are passed on.
    """
    notes = (memory for memory in entries if memory.layer is Layer.PREFERENCE and not memory.rule)
    holding = [memory for memory in notes if memory.person is None or is_asker(memory.person)]
    holding.sort(key=lambda memory: (memory.person is not None, memory.confirmed), reverse=True)
    return list(_instructions(holding, may_show))


def _instructions(strongest_first: Sequence[Memory], may_show: Callable[[Memory], bool]) -> Iterator[str]:
    settled: dict[str, str] = {}
    for memory in strongest_first:
        styles = styles_in(memory.text)
        if may_show(memory) and all(settled.get(aspect, style) == style for aspect, style in styles.items()):
            yield memory.text
        else:
            yield from (style for aspect, style in styles.items() if aspect not in settled)
        settled = styles | settled
