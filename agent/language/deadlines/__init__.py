"""Turns deadlines in English and Chinese chat into dates. The conventions are in docs/reference/deadlines.md."""

from agent.language.deadlines.search import Deadline, find_deadlines, read_date

__all__ = ["Deadline", "find_deadlines", "read_date"]
