"""A real server and a real model, which is far too small for the work: the protocol holds, and nonsense is stopped."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest

from agent.model.replies import json_in
from agent.reflection.validators import Validator
from agent.weekly_run import extract_and_check
from bot.wiring import extractor
from domain.models import Allowance, Turn
from tests.support.model.weeks import week_of

WINDOW = 2048
# A portable build of llama.cpp converts half floats in software, so a cache of full ones takes half the time.
OPTIONS = f"--ctx-size {WINDOW} --parallel 1 --threads 1 --ubatch-size 64 --flash-attn off "
OPTIONS += "--cache-type-k f32 --cache-type-v f32"
STARTUP_SECONDS = 120
LONGEST_REPLY = 200  # tokens; left alone, this model goes on until the window is full


@pytest.fixture
def llama(tmp_path):
    program = os.environ.get("WEEKLOOP_TEST_LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("llama-server is not installed; .ci/llama-server installs it and prints WEEKLOOP_TEST_LLAMA_SERVER")
    from tests.support.model.small_model import gguf_file

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--model", gguf_file(), "--host", "127.0.0.1", "--port", str(port), *OPTIONS.split()]
    log = tmp_path / "llama.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + STARTUP_SECONDS
            while not _is_ready(port):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            env = {"WEEKLOOP_MODEL": "smollm2", "OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1"}
            yield SimpleNamespace(env=env | {"WEEKLOOP_MODEL_CONTEXT": WINDOW})
        finally:
            server.kill()


def _is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


class ShortReplies:
    """The same model, asked for short replies and for one entry of short fields, so that it comes to an end."""

    def __init__(self, model):
        self._model, self.context = model, model.context

    def ask(self, turns, allowance, *, max_reply, schema):
        return self._model.ask(turns, allowance, max_reply=min(max_reply, LONGEST_REPLY), schema=_bounded(schema))


def _bounded(schema, name=""):
    if "properties" in schema:
        return schema | {"properties": {key: _bounded(part, key) for key, part in schema["properties"].items()}}
    if "items" in schema:
        count = int(name != "notes")
        return schema | {"items": _bounded(schema["items"]), "minItems": count, "maxItems": count}
    return schema | {"maxLength": 30} if "string" in schema["type"] else schema


@pytest.mark.slow
def test_a_real_server_is_understood_and_its_nonsense_never_passes_unchecked(llama, start):
    app = start(llama, weekloop_model_timeout=300)
    shape = {"type": "object", "properties": {"city": {"type": "string", "maxLength": 20}}, "required": ["city"]}
    question = [Turn("user", "What is the capital of France? Answer in JSON.")]
    reply = app.model("launch").ask(question, Allowance(1), max_reply=40, schema=shape)
    assert list(json_in(reply.text)) == ["city"]

    week = week_of("Priya: I'll send the budget to finance by Thursday.")
    found = extract_and_check(week, extractor(app.settings, ShortReplies(app.model("launch"))))
    assert 1 <= found.usage.model_calls <= 6
    assert found.steps[0].children[0].facts["reply"].startswith("1 todos")
    assert found.changes
    for change in found.changes:
        assert all(cited.quote in week.events[0].text for cited in change.evidence)
        if not change.needs_decision:
            assert Validator(week).findings(change) == ()
            assert change.after.owner in (None, "slack:Priya")
            assert any(word in change.after.title.lower() for word in ("send", "budget", "finance", "thursday"))
