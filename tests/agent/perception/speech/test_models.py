"""Fetching, converting and releasing a model."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub.constants import HF_HOME

from agent.perception.speech import Transcriber, models
from domain.errors import UnreadableError
from domain.media import Hints
from tests.support.paths import ROOT
from tests.support.voices import DEMO_NOTE

TINY = "openai/whisper-tiny"


def hears(transcriber):
    try:
        return "Friday" in transcriber.read(DEMO_NOTE, Hints(), voice_note=True)[0].text
    finally:
        transcriber.release()


@pytest.fixture
def empty_hub(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

        do_GET = do_HEAD  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def test_importing_and_constructing_load_nothing_heavy():
    program = (
        "import sys; from agent.perception.speech import Transcriber; Transcriber('openai/whisper-tiny');"
        "sys.exit(bool({'av', 'ctranslate2', 'faster_whisper', 'numpy'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_two_processes_convert_a_model_once(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", HF_HOME)  # keep the download, repeat only the conversion
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    lines = []
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(hears, [Transcriber(TINY, lines.append), Transcriber(TINY, lines.append)]))
    assert sum("Converting" in line for line in lines) == 1
    assert len([each for each in (tmp_path / "weekloop/speech").iterdir() if each.is_dir()]) == 1


def test_a_converted_folder_works_and_loads_again_after_release():
    transcriber = Transcriber(str(models.fetch(TINY, print)))
    assert transcriber.problem() is None
    assert hears(transcriber)
    assert hears(transcriber)


def test_a_fetched_model_needs_no_hub(request):
    models.fetch(TINY, print)
    request.getfixturevalue("empty_hub")
    assert hears(Transcriber(TINY))


@pytest.mark.usefixtures("empty_hub")
def test_a_model_that_the_hub_lacks_is_named_with_the_fix(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(UnreadableError, match=r"team/whisper could not be fetched.*WEEKLOOP_SPEECH_MODEL"):
        hears(Transcriber("team/whisper"))


def test_a_damaged_model_is_named_with_the_fix(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"")
    with pytest.raises(UnreadableError, match=r"does not load.*Delete that folder"):
        hears(Transcriber(str(tmp_path)))


def test_the_doctor_finds_problems_without_a_download(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert Transcriber(TINY).problem() is None
    assert not (tmp_path / "cache").exists()
    assert "holds neither" in str(Transcriber(str(tmp_path)).problem())
    assert "neither a folder nor a hub name" in str(Transcriber(str(tmp_path / "typo")).problem())
    (tmp_path / "cache").touch()
    assert "XDG_CACHE_HOME" in str(Transcriber(TINY).problem())
