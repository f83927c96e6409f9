"""Runs GraphQL as Linear does: its schema, its errors, its filters and its paging.

A root or an object is a dict, whose values may be functions of `(info, **arguments)`.
"""

import operator
import os
from functools import cache
from pathlib import Path

from graphql import GraphQLError, build_schema, execute_sync, parse, validate, value_from_ast_untyped

DEFAULT_PAGE, LARGEST_PAGE, MOST_POINTS = 50, 250, 10_000
_COMPARATORS = {
    "eq": operator.eq,
    "eqIgnoreCase": lambda value, wanted: value.lower() == wanted.lower(),
    "in": lambda value, wanted: value in wanted,
    "gt": operator.gt,
    "gte": operator.ge,
    "lte": operator.le,
}


class LinearError(GraphQLError):
    def __init__(self, message, code="INPUT_ERROR", kind="invalid input", for_people=None):
        details = {"code": code, "type": kind, "userPresentableMessage": for_people or message}
        super().__init__(message, extensions=details)


class SchemaError(Exception):
    """A request that no client should send, or a reply that Linear's schema does not allow."""


def run(root, query, variables):
    """The body of the reply. Without the schema file, fields are only looked up, and types are not checked."""
    folder = os.environ.get("WEEKLOOP_TEST_DATA")
    document = _checked(query, folder)
    if folder:
        result = execute_sync(_schema(folder), document, root, variable_values=variables)
        if others := [error for error in result.errors or () if not isinstance(error.original_error, LinearError)]:
            raise SchemaError(others)
        return result.formatted
    try:
        return {"data": _selected(root, document.definitions[0], variables)}
    except LinearError as error:
        return {"data": None, "errors": [error.formatted]}
    except KeyError as error:
        raise SchemaError(f"unknown field {error}") from error


def page_of(items, *, filter=None, first=DEFAULT_PAGE, after=None, order=lambda item: item["id"]):
    """A connection, in descending order. A cursor is a place in that order, so edits do not shift the pages."""
    if first > LARGEST_PAGE:
        raise LinearError("Argument Validation Error", "INVALID_INPUT", for_people="first must not be greater than 250")
    rest = [item for item in items if (after is None or order(item) < after) and _matches(item, filter or {})]
    nodes = sorted(rest, key=order, reverse=True)[:first]
    paging = {"hasNextPage": len(rest) > first, "endCursor": order(nodes[-1]) if nodes else None}
    return {"nodes": nodes, "pageInfo": paging}


@cache
def _schema(folder):
    return build_schema((Path(folder) / "specs/linear.graphql").read_text(encoding="utf-8"))


@cache
def _checked(query, folder):
    document = parse(query)
    if folder and (errors := validate(_schema(folder), document)):
        raise SchemaError(errors)
    if (points := _points(document.definitions[0])) > MOST_POINTS:
        raise SchemaError(f"the query costs {points:.0f} points")
    return document


def _points(node):
    """A value costs 0.1 and an object 1, and a list multiplies what it holds by its page size."""
    if not node.selection_set:
        return 0.1
    inside = sum(map(_points, node.selection_set.selections))
    if not any(field.name.value == "nodes" for field in node.selection_set.selections):
        return 1 + inside
    return inside * _arguments(node, {}).get("first", DEFAULT_PAGE)


def _arguments(field, variables):
    return {given.name.value: value_from_ast_untyped(given.value, variables) for given in field.arguments or ()}


def _selected(value, node, variables):
    if value is None or not node.selection_set:
        return value
    if isinstance(value, list):
        return [_selected(item, node, variables) for item in value]
    selected = {}
    for field in node.selection_set.selections:
        found = value[field.name.value]
        found = found(None, **_arguments(field, variables)) if callable(found) else found
        selected[(field.alias or field.name).value] = _selected(found, field, variables)
    return selected


def _matches(value, conditions):
    for name, wanted in conditions.items():
        if name in ("and", "or"):
            holds = (all if name == "and" else any)(_matches(value, part) for part in wanted)
        elif value is None:
            holds = False
        else:
            holds = _COMPARATORS[name](value, wanted) if name in _COMPARATORS else _matches(value[name], wanted)
        if not holds:
            return False
    return True
