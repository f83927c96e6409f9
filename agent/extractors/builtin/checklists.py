"""Follows checklists through the week, so that the talk around them finds their tasks, and only the unticked ones."""

from collections import defaultdict

from agent.extractors.builtin.dialogue import Dialogue, DialogueTurn
from agent.extractors.builtin.known_work import KnownWork, WorkItem
from domain.checklists import TaskAction, task_named_in
from domain.frames import Frame
from domain.todos import Status


class ChecklistFollower:
    """Each task is known work already: agent/extractors/checklists.py makes its todo, and records its ticks."""

    def __init__(self, known_work: KnownWork, dialogue: Dialogue) -> None:
        self._known_work, self._dialogue = known_work, dialogue
        self._of_task: dict[tuple[str, str | None], dict[WorkItem, None]] = defaultdict(dict)
        for item in known_work.items:
            for cited in item.before.evidence if item.before else ():
                if task := task_named_in(cited.part):
                    self._of_task[cited.chat, task][item] = None

    def recall(self, frame: Frame) -> None:
        if frame.event.task and frame.event.task.action is TaskAction.LISTED:
            self._dialogue.add_task(DialogueTurn(frame, dict(self._items(frame))))

    def read(self, frame: Frame) -> None:
        self.recall(frame)
        if frame.event.task and frame.event.task.action is not TaskAction.LISTED:
            for item in self._items(frame):
                item.status = Status.DONE if frame.event.task.action is TaskAction.TICKED else Status.OPEN
                self._known_work.add(item)

    def _items(self, frame: Frame) -> dict[WorkItem, None]:
        return self._of_task[frame.event.chat, task_named_in(frame.event.part)]
