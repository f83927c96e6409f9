"""Estimates token counts without the tokenizer, erring on the high side, and fills budgets."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import TypeVar

from domain.models import Turn

Item = TypeVar("Item")

PER_TURN = 8  # the chat template's own markers
_PIECES = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[!-~\n\t]| {2,4}")


def estimate(text: str) -> int:
    """Counts a token for five letters, a digit or a sign, and for two bytes of any other script."""
    beyond_ascii = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return len(_PIECES.findall(text)) + math.ceil(beyond_ascii / 2)


def estimate_turns(turns: Iterable[Turn]) -> int:
    return sum(PER_TURN + estimate(turn.text + "".join(c.name + c.arguments for c in turn.calls)) for turn in turns)


def within_budget(items: Iterable[Item], size: Callable[[Item], int], budget: int) -> list[Item]:
    """Takes items in the order given, and skips each one that no longer fits the budget."""
    kept = []
    for item in items:
        if (needed := size(item)) <= budget:
            kept.append(item)
            budget -= needed
    return kept


def round_robin(groups: Iterable[Iterable[Item]]) -> list[Item]:
    """The first item of each group, then the second of each, and so on, so that a budget is shared among them."""
    return [item for row in zip_longest(*groups) for item in row if item is not None]
