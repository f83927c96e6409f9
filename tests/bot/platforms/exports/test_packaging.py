"""An export reads the same however it was saved, and gives out only its own files."""

import json
import unicodedata

import pytest

from bot.platforms.opening_exports import open_export
from domain.errors import UnreadableError
from domain.events import Attachment, Event, Modality
from domain.exports import Malformed
from tests.support.exports import (
    events,
    read,
    slack_export,
    slack_message,
    telegram_export,
    telegram_message,
    write,
    zipped,
)

TEXT = "我来发 café 👍"


@pytest.fixture(params=["slack", "telegram"])
def export(request, tmp_path):
    folder = tmp_path / "outer" / "export"
    if request.param == "slack":
        return slack_export(folder, slack_message(TEXT))
    return telegram_export(folder, telegram_message(1, TEXT))


def test_zips_wrapping_folders_and_hidden_files_change_nothing(export):
    clean = read(export)
    write(export.parent / "__MACOSX" / "export" / "result.json", b"\x00\x05")
    write(export / "general" / "._2026-03-09.json", b"\x00\x05")
    assert clean[-1].text == TEXT
    assert read(export.parent) == read(zipped(export.parent)) == read(zipped(export, "Windows\\")) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_ending_reads_the_same(export, encoding):
    clean = read(export)
    for file in export.rglob("*.json"):
        text = json.dumps(json.loads(file.read_bytes()), ensure_ascii=False, indent=1)
        file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read(export) == clean


def test_letter_case_of_names_changes_nothing(export):
    clean = read(export)
    for path in sorted(export.rglob("*"), reverse=True):
        path.rename(path.with_name(path.name.upper()))
    assert read(export) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_zip_that_does_not_declare_its_names_encoding_keeps_its_channel(tmp_path, encoding):
    folder = slack_export(tmp_path / "export", slack_message(), channel="产品")
    raw = "产品".encode(encoding)
    (folder / "产品").rename(folder / ("X" * len(raw)))
    path = zipped(folder)
    path.write_bytes(path.read_bytes().replace(b"X" * len(raw), raw))
    assert [event.chat for event in events(path)] == ["slack:C1"]


def test_decomposed_accents_in_a_folder_name_keep_its_channel(tmp_path):
    slack_export(tmp_path, slack_message(), channel="café")
    (tmp_path / "café").rename(tmp_path / unicodedata.normalize("NFD", "café"))
    assert [event.chat for event in events(tmp_path)] == ["slack:C1"]


def test_half_a_surrogate_pair_costs_only_itself(tmp_path):
    path = telegram_export(tmp_path, telegram_message(1, "a\ud83db \udc00c\x00 \\ud83d 👍"))
    assert events(path)[0].text == "a\ufffdb \ufffdc \\ud83d 👍"


def test_escapes_survive_the_chunk_boundaries_of_a_long_file(tmp_path):
    text = '👍\\"好' * 40_000
    assert events(telegram_export(tmp_path, telegram_message(1, text)))[0].text == text


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped], ids=["folder", "zip"])
def test_several_chat_exports_are_read_together_each_with_its_own_media(tmp_path, pack):
    for number in (1, 2):
        folder = tmp_path / "all" / f"ChatExport_{number}"
        telegram_export(folder, telegram_message(1, photo="photos/1.jpg"), id=number)
        write(folder / "photos" / "1.jpg", b"photo %d" % number)
    path = pack(tmp_path / "all")
    copies = []
    for event in events(path):
        open_export(path).download(event.attachments[0], tmp_path / "copy", 7)
        copies.append((tmp_path / "copy").read_bytes())
    assert copies == [b"photo 1", b"photo 2"]


@pytest.mark.parametrize(
    "source",
    [None, "../secret", "{secret}", "link", "linked/secret", "gone.jpg", ".", "big", "https://files.example/1"],
)
def test_download_refuses_what_is_outside_missing_or_too_big(tmp_path, source):
    secret = write(tmp_path / "secret", b"secret")
    folder = telegram_export(tmp_path / "export", telegram_message(1))
    (folder / "link").symlink_to(secret)
    (folder / "linked").symlink_to(tmp_path)
    write(folder / "big", b"x" * 101)
    attachment = Attachment("file", Modality.FILE, source=source and source.format(secret=secret))
    with pytest.raises(UnreadableError):
        open_export(folder).download(attachment, tmp_path / "copy", 100)
    assert not (tmp_path / "copy").exists()


def test_every_real_export_opens_with_nothing_malformed(outside_data):
    exports = outside_data / "data/exports"
    assert len(events(exports / "slack-meetup")) == 1031  # its plain messages, uploads and comments on files
    telegram = [read(file) for file in exports.glob("telegram/*/result.json")]
    assert len(telegram) == 17
    kinds = {type(record) for records in [*telegram, read(exports / "slack-meetup")] for record in records}
    assert Event in kinds
    assert Malformed not in kinds
