"""Reads the call of a drafting tool into a plan step, with the ids of its todos."""

from collections.abc import Sequence

from agent.assistant.citations import without_refs
from agent.language.names import Names
from agent.perception.masking import masked
from agent.tools.catalogue import HERE, DraftDispatch, DraftNotice, ProposeChange, Remember, Tool
from domain.answers import ErrorCode, ToolError
from domain.plans import PlanStep, StepKind
from domain.requests import Request
from domain.todos import Todo, find_todo_ids
from pipelines.assistant.step_kinds import STEP_KINDS
from pipelines.assistant.tools.lookup import chats_named
from pipelines.core.app import TeamTransaction
from pipelines.todos.field_input import apply_fields, read_due, read_owner, read_title
from pipelines.todos.routing import origin_chat, routes_of
from pipelines.todos.visibility import visibility_for


def read_step(tx: TeamTransaction, request: Request, tool: Tool) -> tuple[PlanStep, Sequence[str]]:
    """Raises ToolError or DeclinedError when an argument cannot be read."""
    match tool:
        case ProposeChange():
            return _change(tx, request, tool), tool.todos
        case DraftDispatch():
            return PlanStep(StepKind.DISPATCH), tool.todos
        case DraftNotice():
            return _notice(tx, request, tool), find_todo_ids(tool.to)
        case Remember():
            return PlanStep(StepKind.REMEMBER, text=" ".join(_wording(tool.text).split())), ()
    raise ToolError(ErrorCode.UNKNOWN_TOOL, tool.name)


def _change(tx: TeamTransaction, request: Request, tool: ProposeChange) -> PlanStep:
    act = StepKind(tool.action)
    given = {name for name in ("title", "owner", "due", "field", "value") if getattr(tool, name)}
    kind = STEP_KINDS[act]
    if missing := [name for name in kind.required if name not in given]:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} needs {' and '.join(missing)}.")
    if spare := given.difference(kind.required, kind.optional):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{act} takes no {min(spare)}. Make that a step of its own.")
    if bool(tool.todos) == (act is StepKind.CREATE):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Every action but create needs todos.")
    asker, said = request.sender or "", request.event.time
    if tool.field:
        value = " ".join(masked(tool.value).split())
        apply_fields(tx, Todo("", "", said, due=tx.view.today), {tool.field: value}, asker)  # declines a bad value
        return PlanStep(act, field=tool.field, text=value)
    title = read_title(tx, tool.title) if tool.title else ""
    return PlanStep(act, title=title, owner=read_owner(tx, tool.owner, asker), due=read_due(tx, tool.due, said))


def _notice(tx: TeamTransaction, request: Request, tool: DraftNotice) -> PlanStep:
    """A notice for the groups of some todos' owners, for one of the team's chats, or for a person's group."""
    groups = {*tx.team.watch, *filter(None, [tx.team.review, *(person.group for person in tx.roster)])}
    routes: list[tuple[str, str]] = []
    chats: Sequence[str] = ()
    if named := find_todo_ids(tool.to):
        for todo in visibility_for(tx, request).approved(named):
            if not (its := routes_of(tx, todo)):
                raise tx.decline("plan_nobody_to_tell", todo=todo.id)
            routes += its.items()
    elif not (chats := [chat for chat in chats_named(tx, request, tool.to, groups) if chat in groups]):
        person = Names(tx.roster).resolve(tool.to)
        if person is None or person.left or not (chat := person.group or origin_chat(tx, person.id)):
            raise ToolError(ErrorCode.BAD_ARGUMENTS, f'to: give ids, a person, a group\'s name or "{HERE}" in a group.')
        routes = [(person.id, tx.resolve_chat(chat))]
    if len(chats) > 1:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "to: several groups have that name. Give a person or ids.")
    people = tuple(dict.fromkeys(owner for owner, _ in routes))
    chats = tuple(dict.fromkeys([*chats, *(chat for _, chat in routes)]))
    return PlanStep(StepKind.NOTICE, text=_wording(tool.text), chats=chats, people=people)


def _wording(text: str) -> str:
    """The words of a notice or a memory. The refs of messages and memories mean nothing outside an answer."""
    lines = (" ".join(line.split()) for line in masked(without_refs(text, "S", "M")).splitlines())
    if not (wording := "\n".join(filter(None, lines))):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "text: it has no words.")
    return wording
