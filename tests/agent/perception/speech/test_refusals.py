"""Files that cannot be read, and the limits."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agent.perception.speech import MAX_BYTES, Limits, Transcriber
from domain.errors import UnreadableError
from domain.media import Hints
from tests.support.voices import DEMO_NOTE, load, save, silence


def refusal(transcriber, path):
    with pytest.raises(UnreadableError) as error:
        transcriber.read(path, Hints(), voice_note=True)
    return str(error.value)


@pytest.mark.parametrize(
    "content",
    [b"", b"<!DOCTYPE html><title>Sign in</title>", b"OggS" + bytes(range(256)) * 20, DEMO_NOTE.read_bytes()[:120]],
    ids=["empty", "sign-in page", "scrambled", "header alone"],
)
def test_what_is_not_a_recording_is_refused(transcriber, tmp_path, content):
    (tmp_path / "note.ogg").write_bytes(content)
    assert "damaged or is not a recording" in refusal(transcriber, tmp_path / "note.ogg")


def test_a_video_without_sound_is_refused(transcriber, tmp_path):
    assert "no audio track" in refusal(transcriber, save(tmp_path / "clip.mp4", video=True))


def test_a_missing_file_is_refused(transcriber, tmp_path):
    assert "no recording at" in refusal(transcriber, tmp_path / "gone.ogg")


def test_a_file_that_was_cut_short_gives_what_it_has(transcriber, tmp_path):
    note = save(tmp_path / "note.ogg", load(DEMO_NOTE), silence(2), load(DEMO_NOTE), load(DEMO_NOTE))
    note.write_bytes(note.read_bytes()[: note.stat().st_size // 2])
    assert "by Friday" in transcriber.read(note, Hints(), voice_note=True)[0].text


def test_a_playlist_does_not_open_the_file_it_names(transcriber, tmp_path):
    (tmp_path / "other.ogg").write_bytes(DEMO_NOTE.read_bytes())
    (tmp_path / "note.ogg").write_text("ffconcat version 1.0\nfile other.ogg\n")
    assert "not a recording" in refusal(transcriber, tmp_path / "note.ogg")


def test_a_playlist_does_not_open_the_address_it_names(transcriber, tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        playlist = tmp_path / "note.m3u8"
        playlist.write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nhttp://127.0.0.1:{server.server_port}/a.ts\n#EXT-X-ENDLIST\n"
        )
        assert "not a recording" in refusal(transcriber, playlist)
        server.shutdown()
    assert not asked


def test_too_large_a_file_is_refused(transcriber, tmp_path):
    with (tmp_path / "huge.mp4").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "limit is 1,000 MB" in refusal(transcriber, tmp_path / "huge.mp4")


def test_too_long_a_recording_is_refused_even_when_its_header_hides_it(tmp_path):
    honest, joined = save(tmp_path / "long.wav", silence(121)), save(tmp_path / "joined.mp3", silence(70))
    joined.write_bytes(joined.read_bytes() * 2)
    transcriber = Transcriber("openai/whisper-tiny", limits=Limits(longest_seconds=120))
    assert "longer than 2 minutes" in refusal(transcriber, honest)
    assert "longer than 2 minutes" in refusal(transcriber, joined)
    transcriber.release()


def test_reading_stops_at_the_time_limit():
    assert "time limit" in refusal(Transcriber("openai/whisper-tiny", limits=Limits(grace_seconds=0)), DEMO_NOTE)
