"""Most of a short command's time is imports, so each is held to what it needs."""

import json
import subprocess
import sys

from pipelines.runtime.queues import QUEUES
from pipelines.runtime.workflows import WORKFLOWS
from tests.support.paths import ROOT

NOT_FOR_ASK = (
    "alembic dbos structlog openai httpx jinja2 telegram slack_sdk holidays opencc rjieba rich.progress "
    "sqlalchemy.dialects.postgresql agent.extractors.builtin agent.model.service agent.assistant agent.weekly_run "
    "bot.platforms bot.service.serving bot.service.health bot.service.logs bot.trackers.registry "
    "pipelines.runtime.workflows pipelines.privacy.erasure rapidfuzz agent.language.deadlines agent.memory.gate "
    "agent.perception.acts agent.perception.grammar agent.perception.questions pipelines.todos.operations "
    "pipelines.digest"
)
NOT_FOR_LISTS = f"{NOT_FOR_ASK} agent.perception pipelines.commands"
NOT_FOR_HELP = f"{NOT_FOR_LISTS} sqlalchemy pydantic rich pipelines agent storage config domain.todos"
# They share a process, so those that may import least come first.
NOT_IMPORTED = {
    "--help": NOT_FOR_HELP,
    **dict.fromkeys(("todos", "status", "recap"), NOT_FOR_LISTS),
    **dict.fromkeys((f"todos --format {each}" for each in ("json", "csv", "md", "ics")), NOT_FOR_LISTS),
    **dict.fromkeys(("ask list", "ask overdue"), NOT_FOR_ASK),
}
PROGRAM = """
import json, sys
from bot.cli.main import cli

for command in sys.argv[1:]:
    cli(command.split(), standalone_mode=False)
    print(json.dumps(list(sys.modules)), file=sys.stderr)
"""


def test_a_command_that_only_reads_imports_nothing_that_it_does_not_need(weekloop, first_week, monkeypatch):
    [(title,), *_] = weekloop("digest", first_week, "--yes", "--json").todos("title")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    ran = subprocess.run([sys.executable, "-c", PROGRAM, *NOT_IMPORTED], capture_output=True, text=True, check=False)

    assert ran.returncode == 0, ran.stderr
    assert title in ran.stdout
    for (command, needless), imported in zip(NOT_IMPORTED.items(), ran.stderr.splitlines(), strict=True):
        assert set(needless.split()) & set(json.loads(imported)) == set(), command


def test_the_queues_that_are_listed_apart_from_the_workflows_are_theirs():
    assert set(QUEUES) == {workflow.queue for workflow in WORKFLOWS.values()}
