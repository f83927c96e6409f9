"""Promises that were only spoken, shown or attached, through the real engines."""

import json
import os
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from pipelines.ingest import media
from tests.support import processes, voices
from tests.support.exports import telegram_export, telegram_message

SPEECH_MODEL = "openai/whisper-base"
VOICE_NOTE = (files("bot.cli.demo") / "voice_note.ogg").read_bytes()  # I'll order the launch banners by Friday.
SCREENSHOT = (files("bot.cli.demo") / "screenshot_en.png").read_bytes()  # Wei Chen will export the logo files.
NOTES = b"Action items:\n- Tom Becker: renew the office insurance by Friday\n"


def attach(stage, account, kind, content, caption="", name=None, mime=None, **slack_fields):
    if stage.platform == "telegram":
        return stage.say(account, caption, **stage.server.upload(kind, content, name=name, mime=mime))
    mime = mime or {"voice": "audio/ogg", "photo": "image/png"}[kind]
    clip = {"subtype": "slack_audio"} if kind == "voice" else {}
    return stage.say(
        account, caption, files=[stage.server.add_file(name or kind, content, mime, **clip, **slack_fields)]
    )


@pytest.fixture
def hearing(stage):
    stage.env["WEEKLOOP_SPEECH_MODEL"] = SPEECH_MODEL
    return stage


def digest_after_reading(stage):
    stage.server.mention(stage.review, stage.ana, "digest")
    return stage.wait_for(lambda: stage.posts(stage.review), timeout=300)[0]


def test_what_was_heard_seen_or_attached_becomes_a_todo_of_whoever_said_it(hearing):
    wei = hearing.server.add_user("Wei Chen")
    hearing.start()
    hearing.say(wei, "morning")
    hearing.say(hearing.tom, "morning")
    attach(hearing, hearing.priya, "voice", VOICE_NOTE)
    attach(hearing, hearing.ana, "photo", SCREENSHOT)
    attach(hearing, hearing.ana, "document", NOTES, name="notes.txt", mime="text/plain")

    digest = digest_after_reading(hearing)

    assert "heard in" in digest.text
    assert "seen in a screenshot" in digest.text
    assert "could not be read" not in digest.text
    hearing.approve(digest)
    found = {todo["evidence"][0]["modality"]: todo for todo in hearing.todos()}
    assert {kind: todo["owner"] for kind, todo in found.items()} == {
        "voice": "Priya Nair",
        "image": "Wei Chen",
        "file": "Tom Becker",
    }
    assert "banners" in found["voice"]["title"]
    assert all(todo["evidence"][0]["link"] for todo in found.values())


def test_what_cannot_be_read_is_counted_keeps_its_caption_and_invents_nothing(hearing, tmp_path):
    hearing.start()
    attach(hearing, hearing.priya, "photo", b"\x89PNG broken", "I'll send the budget to finance by Thursday")
    attach(hearing, hearing.tom, "voice", b"<!DOCTYPE html><html><title>Sign in</title></html>")
    attach(hearing, hearing.tom, "voice", bytes(25 * 2**20))
    attach(hearing, hearing.tom, "voice", voices.save(tmp_path / "quiet.ogg", voices.silence(3)).read_bytes())

    digest = digest_after_reading(hearing)

    assert "3 attachments could not be read" in digest.text  # silence is read, and says nothing
    hearing.approve(digest)
    assert [todo["owner"] for todo in hearing.todos()] == ["Priya Nair"]


@pytest.mark.parametrize(
    ("language", "kind", "content", "reason"),
    [
        ("zh-Hans", "photo", b"\x89PNG broken", "图片已损坏"),
        ("zh-Hant", "voice", b"no sound in here", "不是錄音檔"),
        ("zh-Hans", "voice", b"<!DOCTYPE html><html><title>Sign in</title></html>", "Slack 返回了登录页"),
    ],
    ids=["image", "voice", "download"],
)
def test_why_a_file_was_not_read_is_said_in_the_teams_language(slack_stage, language, kind, content, reason):
    slack_stage.team["language"] = language
    slack_stage.start()
    attach(slack_stage, slack_stage.tom, kind, content)
    assert reason in digest_after_reading(slack_stage).text


def test_a_complete_transcript_from_slack_is_used_without_a_download(slack_stage):
    slack_stage.start()
    said = {"status": "complete", "preview": {"content": "I'll book the venue by Monday.", "has_more": False}}
    attach(slack_stage, slack_stage.tom, "voice", b"not audio at all", transcription=said)
    assert "heard in" in slack_stage.digest().text


def test_a_digest_does_not_wait_for_ever_and_the_late_text_joins_the_next(telegram_stage, monkeypatch):
    monkeypatch.setattr(media, "DIGEST_WAITS_SECONDS", 0.5)
    monkeypatch.setattr(media, "FIRST_RETRY_SECONDS", 1)
    stage = telegram_stage.start()
    stage.say(stage.tom, "morning")
    throttled = stage.server.throttle(1, "getFile", times=None)
    notes = attach(stage, stage.ana, "document", NOTES, name="notes.txt", mime="text/plain")
    stage.wait_for(lambda: throttled.hits)
    assert "1 attachment could not be read" in stage.digest().text

    throttled.release()
    stage.wait_for(lambda: len(stage.stored(stage.launch, notes)) == 2)
    assert "insurance" in stage.digest().text


def digest_export(folder, database_url, **env):
    rows = [
        telegram_message(1, "morning", (2, "Wei Chen")),
        telegram_message(2, "", photo="photos/chat.png"),
        telegram_message(3, "", photo="photos/again.png"),
    ]
    telegram_export(folder, *rows)
    (folder / "photos").mkdir(exist_ok=True)
    for name in ("chat.png", "again.png"):
        (folder / "photos" / name).write_bytes(SCREENSHOT)
    return digest_json(folder, "--db", database_url, "--yes", **env)


def digest_json(*arguments, **env):
    ran = processes.run(["digest", *arguments, "--json"], env)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_without_tesseract_images_are_unread_and_a_later_run_reads_each_content_once(tmp_path, database_url):
    without = digest_export(tmp_path / "export", database_url, PATH=str(Path(processes.WEEKLOOP).parent))
    assert (without["stats"]["unread"], without["todos"]) == (2, [])

    counting = tmp_path / "bin" / "tesseract"
    counting.parent.mkdir()
    counting.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\nexec {shutil.which("tesseract")} "$@"\n')
    counting.chmod(0o755)
    path = f"{counting.parent}{os.pathsep}{os.environ['PATH']}"
    read = digest_export(tmp_path / "export", database_url, PATH=path)
    assert [todo["owner"] for todo in read["todos"]] == ["Wei Chen"]

    (tmp_path / "calls").unlink()
    another = tmp_path / "another"
    telegram_export(another, telegram_message(4, "", photo="third.png"))
    (another / "third.png").write_bytes(SCREENSHOT)
    third = digest_json(another, "--db", database_url, PATH=path)
    assert third["stats"]["unread"] == 0
    assert not (tmp_path / "calls").exists()
