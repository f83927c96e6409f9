"""An invented ledger, and what the bot makes of the requests in acts.txt. Run as a module, it scores them all."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.events import Chat, Event
from domain.people import Person
from domain.requests import Request
from domain.todos import Status
from pipelines.commands.act_resolution import resolve_act
from pipelines.commands.route import command_in
from pipelines.todos.visibility import Visibility
from tests.support.harness import Harness
from tests.support.sample_team import march

NAMES = {
    "ana": "Ana Ruiz",
    "bo": "Bo Lind",
    "priya": "Priya Nair",
    "tom": "Tom Becker",
    "wang": "王德海",
    "lin": "林美玲",
}
LEDGER = (
    ("Send the Q3 budget to finance", "priya"),
    ("Book the venue for the offsite", "tom"),
    ("Update the sales deck", "priya"),
    ("Send the invoice to Acme", "bo"),
    ("Pay the Globex invoice", "tom"),
    ("Fix the login bug", "ana"),
    ("Review the terms and conditions", "bo"),
    ("Print the flyers", "tom"),
    ("Sign the contract", "bo"),
    ("Write the new hire onboarding guide", "priya"),
    ("整理第三季度预算", "wang"),
    ("预订年会场地", "lin"),
    ("给华东客户发报价", "lin"),
    ("核对供应商报价", "wang"),
    ("寄快递给审计", "wang"),
    ("設計活動海報", "lin"),
    ("签租赁合同", "wang"),
    ("更新API文档", "wang"),
)
CLOSED = (9, 17)


def set_up(team):
    people = tuple(Person((f"telegram:{account}",), name) for account, name in NAMES.items())
    team.configure(people=people, approvers=("telegram:ana",))
    for number, (title, owner) in enumerate(LEDGER, 1):
        team.add_todo(
            title, f"telegram:{owner}", due=march(11), status=Status.DONE if number in CLOSED else Status.OPEN
        )


def labelled(*, with_misses=False):
    understood, misses = Path(__file__).with_name("acts.txt").read_text(encoding="utf-8").split("# Not understood yet")
    lines = f"{understood}#{misses if with_misses else ''}".splitlines()
    rows = (line.split(" :: ") for line in lines if line and not line.startswith("#"))
    return [(text, meant) for meant, texts in rows for text in texts.split(" | ")]


def meaning(tx, text):
    """What a request is taken for, by a command or else as an act in ordinary words."""
    shown, _, text = text.partition("> ") if re.match(r"[T\d,-]+> ", text) else ("", "", text)
    chat = Chat(tx.team.review, "review")
    request = Request(chat, Event(chat.id, "1", "telegram:ana", tx.now, text), "telegram:ana", text)
    command = command_in(tx, request)
    if command is None or (command.incomplete and shown):
        visibility = Visibility.of_everything(tx)
        in_view = visibility.named(filter(None, shown.split(",")))
        if (resolved := resolve_act(tx, request, visibility, in_view)) is None:
            return "nothing"
        todos = resolved.named.todos or visibility.named(resolved.act.command.todos)
        if resolved.act.reference and not todos:
            return "no match"
        command = resolved.command_for(tx, todos[0]) if todos else resolved.act.command
        command = replace(command, todos=tuple(todo.id for todo in todos))
    if command.verb.only_reads or command.incomplete or command.unknown_name or command.unknown_date:
        return "nothing"
    owner = "" if command.verb == "nudge" and command.todos else command.owner or ""
    parts = [command.verb, *sorted(command.todos), owner.removeprefix("telegram:"), command.due]
    parts += ["overdue" * command.only_overdue, command.words, *(f"{name}={value}" for name, value in command.fields)]
    return " ".join(str(part) for part in parts if part)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, closing(Harness(f"{folder}/acts.db")) as team:
        set_up(team)
        with team.transaction() as tx:
            results = [(text, meant, meaning(tx, text)) for text, meant in labelled(with_misses=True)]
    for text, meant, found in results:
        if found != meant:
            print(f"{text!r}: {found}, not {meant}")
    print(f"{sum(found == meant for _, meant, found in results)} of {len(results)} are right")
