"""Finds the todos that some words name, such as "the budget one", among those that a chat may see."""

from collections.abc import Collection
from dataclasses import dataclass

from agent.language.title_match import match_titles
from domain.todos import Status, Todo, todo_number
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility

MAX_NAMED = 20
MIN_SHARE = 0.45  # of the words, for a title that lacks some
NEAR_BEST = 0.15  # a title this close to the best is as good a guess


@dataclass(frozen=True, slots=True)
class NamedTodos:
    todos: tuple[Todo, ...] = ()  # the best matches: one if it is clear, or else open ones first and then the newest
    has_all_words: bool = False  # False when they match only some of the words, and so are a guess
    total: int = 0  # with those beyond MAX_NAMED


def find_named(
    tx: TeamTransaction,
    visibility: Visibility,
    words: str,
    *,
    owner: str | None = None,
    statuses: Collection[Status] = tuple(Status),
) -> NamedTodos:
    """The visible todos whose titles fit the words best, those that wait for approval included.

    Word order, endings, small typos and the Chinese script do not matter. With `owner`, only that person's count.
    """
    known = [todo for todo in visibility.searchable if todo.status in statuses]
    matches = zip(known, match_titles(words, [todo.title for todo in known]), strict=True)
    found = [
        (todo, match)
        for todo, match in matches
        if match and match.share >= MIN_SHARE and (owner is None or tx.roster.among(owner, todo.owners))
    ]
    complete = [(todo, match) for todo, match in found if match.has_all]
    found = [(todo, match) for todo, match in complete if match.is_whole_title] or complete or found
    best = max((match.share for _, match in found), default=0)
    near = [todo for todo, match in found if match.share >= best - NEAR_BEST]
    near.sort(key=lambda todo: (todo.status is not Status.OPEN, -todo_number(todo.id)))
    return NamedTodos(tuple(visibility.named(todo.id for todo in near[:MAX_NAMED])), bool(complete), len(near))
