"""Reads the tasks of a checklist, and the service messages that tick them or add more, in the format of an export."""

from collections.abc import Callable, Iterable, Iterator

from bot.platforms.fields import Fields, as_fields, as_integer, as_rows, as_time
from bot.platforms.telegram.ids import account_id
from bot.platforms.telegram.rich_messages import Checkbox
from domain.checklists import ReportedTask, TickAccess


def tasks_of(row: Fields, checkboxes: Iterable[Checkbox], plain: Callable[[object], str]) -> tuple[ReportedTask, ...]:
    """What a message says of tasks. `plain` gives the words of a formatted text."""
    checklist = as_fields(row.get("todo_list"))
    holder = as_integer(row.get("id" if checklist else "checklist_id"))
    list_id, title = str(holder) if holder else None, plain(checklist.get("title"))
    access = TickAccess.AUTHOR if checklist and not checklist.get("others_can_complete") else TickAccess.ANYONE
    tasks = [
        ReportedTask(None, words, box.checked, heading=plain(box.heading), access=TickAccess.EDITING)
        for box in checkboxes
        if (words := plain(box.text))
    ]
    for task in task_rows(row):
        if (number := as_integer(task.get("id"))) is not None and (words := plain(task.get("text"))):
            ticked_at = as_time(task.get("completion_date"))
            user = as_integer(as_fields(task.get("completed_by_user")).get("id"))
            done, ticked_by = True if ticked_at else None, account_id(user) if user else None
            tasks.append(ReportedTask(number, words, done, list_id, title, access, ticked_at, ticked_by))
    return (*tasks, *(ReportedTask(number, done=done, checklist=list_id) for number, done in _ticks(row)))


def task_rows(row: Fields) -> list[Fields]:
    """The tasks that a message lists or adds."""
    return as_rows(as_fields(row.get("todo_list")).get("answers") or row.get("items"))


def service_part(row: Fields) -> str:
    """The `Event.part` of a service message that ticks or adds tasks. Empty for any other row."""
    is_addition = row.get("action", "todo_append_tasks") == "todo_append_tasks" and as_rows(row.get("items"))
    return "checklist" if is_addition or any(_ticks(row)) else ""


def _ticks(row: Fields) -> Iterator[tuple[int, bool]]:
    for name, done in (("completed", True), ("incompleted", False)):
        if isinstance(numbers := row.get(name), list):
            yield from ((number, done) for number in map(as_integer, numbers) if number is not None)


class Additions:
    """Tells which of an exported checklist's tasks were added later, since an export shows each list as it is now."""

    def __init__(self) -> None:
        self._listed_in: dict[str, int | None] = {}  # the latest checklist with each task
        self._checklist_of: dict[int | None, int | None] = {}  # by the message that adds to it
        self._added: set[tuple[int | None, str]] = set()

    def scan(self, row: Fields) -> None:
        number = as_integer(row.get("id"))
        for task in map(_task_key, task_rows(row)):
            if "todo_list" in row:
                self._listed_in[task] = number
            elif task in self._listed_in:
                self._checklist_of[number] = self._listed_in[task]
                self._added.add((self._listed_in[task], task))

    def as_first_posted(self, row: Fields) -> Fields:
        """A checklist without the tasks that were added later, or an addition with the id of its checklist."""
        number = as_integer(row.get("id"))
        if checklist := as_fields(row.get("todo_list")):
            first = [task for task in task_rows(row) if (number, _task_key(task)) not in self._added]
            return {**row, "todo_list": {**checklist, "answers": first}}
        return {**row, "checklist_id": self._checklist_of[number]} if number in self._checklist_of else row


def _task_key(task: Fields) -> str:
    return f"{task.get('id')} {task.get('text')}"
