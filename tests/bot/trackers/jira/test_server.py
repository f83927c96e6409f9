"""The local Jira must catch what the real one would, or the other tests prove nothing."""

import os

import httpx
import pytest

from tests.support.trackers.jira_workflows import SIMPLE


@pytest.fixture
def client(server):
    with httpx.Client(base_url=f"{server.address}/rest/api/3", auth=tuple(server.variables.values())) as client:
        yield client


def create(client, **fields):
    return client.post("/issue", json={"fields": {"project": {"key": "ENG"}, "issuetype": {"id": "4"}, **fields}})


def document(node):
    return {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": [node]}]}


def test_it_plays_the_traps_of_searching(server, client):
    server.add_issue("Paint")
    jql = {"jql": 'project = "ENG" AND updated >= "2001-01-01 00:00"'}
    assert client.post("/search/jql", json=jql).json()["issues"] == [{"id": "10000"}]
    assert client.post("/search/jql", json={"jql": "ORDER BY updated DESC"}).status_code == 400
    assert client.get("/search").status_code == 410
    server.token_expired = True
    assert client.post("/search/jql", json=jql).json()["issues"] == []
    assert len(server.violations) == 2
    server.violations.clear()


def test_it_checks_fields_and_notes_mentions(server, client):
    refused = create(client, summary="a\nb", description="text", labels=["a b"], duedate="Friday", priority={})
    assert set(refused.json()["errors"]) == {"summary", "description", "labels", "duedate", "priority"}
    create(client, summary="Paint", description=document({"type": "mention", "attrs": {"id": "1"}}))
    assert server.side_effects == ["mention"]
    server.workflow = SIMPLE
    closing = {"transition": {"id": "11"}, "fields": {"resolution": {"id": "1"}}}
    assert "cannot be set" in client.post("/issue/ENG-1/transitions", json=closing).json()["errors"]["resolution"]


@pytest.mark.skipif(not os.environ.get("WEEKLOOP_TEST_DATA"), reason="WEEKLOOP_TEST_DATA is not set")
def test_it_checks_requests_against_the_schemas(server, client):
    client.post("/search/jql", json={"jql": 'project = "ENG"', "startAt": 0})
    client.get("/myself", params={"fields": "x"})
    create(client, summary="Paint", description=document({"type": "txet"}))
    assert len(server.violations) == 3
    server.violations.clear()
