"""CPU time of the built-in extractor alone: `python -m tests.benchmarks.extractor [MESSAGES] [OPEN_TODOS]`."""

import sys
import time
from dataclasses import replace
from itertools import count, islice

from agent.extractors.builtin.extractor import BuiltinExtractor
from domain.extraction import Week
from domain.people import Roster
from domain.todos import Evidence, Todo, todo_id
from pipelines.evaluation.case_files import TUNED, cases_in


def main(messages=10_000, open_todos=0):
    """The tuned cases' first weeks, all moved to one Monday and repeated in chats of their own."""
    cases = cases_in(TUNED)
    start = cases[0].weeks[0][0].time
    copies = (
        replace(event, chat=f"{event.chat}-{case.name}-{copy}", time=start + (event.time - case.weeks[0][0].time))
        for copy in count()
        for case in cases
        for event in case.weeks[0]
    )
    events = sorted(islice(copies, messages), key=lambda event: event.time)
    old = [replace(event, message=f"old{n}", time=start) for n, event in enumerate(islice(copies, open_todos))]
    todos = [
        Todo(e.text[:60], e.chat, start, todo_id(n), e.speaker, evidence=(Evidence.of(e),)) for n, e in enumerate(old)
    ]
    roster = Roster({person.id: person for case in cases for person in case.roster}.values())
    began = time.process_time()
    changes = BuiltinExtractor().extract(Week(cases[0].team, roster, events, todos=todos)).changes
    print(f"{messages} messages, {open_todos} open todos: {time.process_time() - began:.1f} s, {len(changes)} changes")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
