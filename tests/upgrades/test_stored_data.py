"""Whatever 0.1.0 could store can still be read. Fields, values and keys may be added, but none may go."""

import json
from collections import defaultdict
from contextlib import closing

import pytest
import sqlalchemy as sa
import time_machine
from pydantic import TypeAdapter

from config.catalogue import entries
from domain.deliveries import DeliveryState, Purpose, Reason
from storage.attachments import AttachmentState
from storage.database import Database
from storage.events import EventState
from storage.proposals import SetAside
from storage.schema import metadata
from storage.workers import Role
from tests.upgrades.pins import leaves, pinned
from tests.upgrades.waiting import RESTARTED, query, unpack

JSON_COLUMNS = pinned("json_columns")
# Other plain columns only repeat a value that is in their row's JSON.
ENUM_COLUMNS = {
    "assignments.reason": (Reason, "new changed overdue reminded reminder"),
    "attachments.state": (AttachmentState, "waiting read unread"),
    "changes_set_aside.why": (SetAside, "rejected held"),
    "deliveries.purpose": (Purpose, "digest dispatch reminder closing home notice reply prompt alert"),
    "deliveries.state": (DeliveryState, "pending sending sent uncertain failed previewed"),
    "events.state": (EventState, "new digested deleted purged erased"),
    "workers.role": (Role, "serve worker stopped"),
}


def column_named(name):
    table, column = name.split(".")
    return metadata().tables[table].c[column]


def described(column):
    """What each path in a JSON column accepts, and the paths that have no default."""
    schema = TypeAdapter(column.type.shape).json_schema()
    accepted, required = defaultdict(set), set()

    def visit(node, path, above):
        if reference := node.get("$ref"):
            if reference not in above:  # a trace's steps hold steps
                visit(schema["$defs"][reference.rpartition("/")[2]], path, {*above, reference})
                return
            node = {"type": "object"}
        for choice in node.get("anyOf", ()):
            visit(choice, path, above)
        if values := node.get("enum") or ([node["const"]] if "const" in node else ()):
            accepted[path] |= {f"={value}" for value in values}
        elif "anyOf" not in node:
            accepted[path].add(node.get("format") or node.get("type", "anything"))
        required.update(f"{path}.{name}" for name in node.get("required", ()))
        inner = {f".{name}": field for name, field in node.get("properties", {}).items()}
        inner |= {f"[{at}]": item for at, item in enumerate(node.get("prefixItems", ()))}
        inner |= {"[]": node.get("items"), ".*": node.get("additionalProperties")}
        for step, child in inner.items():
            if isinstance(child, dict):
                visit(child, path + step, above)

    visit(schema, "$", set())
    return accepted, required


@pytest.mark.parametrize("name", JSON_COLUMNS)
def test_a_json_column_keeps_its_fields_and_values_and_new_fields_have_defaults(name):
    released, (accepted, required) = JSON_COLUMNS[name], described(column_named(name))
    lost = {path: gone for path, kinds in released.items() if (gone := set(kinds.split()) - accepted[path])}
    assert lost == {}
    assert {path for path in required - released.keys() if path.rpartition(".")[0] in released} == set()


@pytest.mark.parametrize("name", ENUM_COLUMNS)
def test_a_plain_column_keeps_its_values(name):
    enum, released = ENUM_COLUMNS[name]
    assert set(released.split()) - {member.value for member in enum} == set()


def test_no_message_key_is_lost():
    """Findings and caveats are stored as parts of keys, and worded only when they are shown."""
    assert set(pinned("messages")["keys"].split()) - entries().keys() == set()


def test_the_database_opens_with_every_row_and_every_value(tmp_path):
    released, opened = unpack(tmp_path / "released.db"), unpack(tmp_path / "opened.db")
    with closing(Database(opened)) as database, database.read() as session:
        for name in JSON_COLUMNS:
            column = column_named(name)
            stored = query(released, f'SELECT "{column.name}" FROM {column.table.name} ORDER BY rowid')
            records = session.execute(sa.select(column).order_by(sa.text("rowid"))).scalars().all()
            assert stored, name
            for (text,), record in zip(stored, records, strict=True):
                again = json.loads(column.type.process_bind_param(record, None))
                assert set(leaves(json.loads(text))) - set(leaves(again)) == set(), name

    tables = query(released, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    # A migration may rebuild the search index.
    for table in (name for (name,) in tables if not name.startswith("event_words")):
        count = f"SELECT count(*) FROM {table}"
        assert query(opened, count) == query(released, count), table


@time_machine.travel(RESTARTED)
def test_what_was_taught_is_remembered(weekloop, tmp_path):
    team = ("--team", "launch", "--db", unpack(tmp_path / "waiting.db"))
    listed = weekloop("memory", *team).out
    assert "Priya Nair owns invoices" in listed
    assert "Never track lunch orders" in listed
    toms = weekloop("ask", "Sparky's todos", *team).out
    assert "Sign the supplier contract" in toms
    assert "Send the budget" not in toms
