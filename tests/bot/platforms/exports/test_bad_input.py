import struct
import zipfile

import pytest

from domain.errors import InputError
from domain.exports import Malformed
from tests.support.exports import read, slack_export, slack_message, telegram_export, write, zipped

CHAT = b'{"name": "Launch", "type": "private_group", "id": 1, "messages": ['


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("result.json", b"", "is empty"),
        ("result.json", b"\xef\xbb\xbf \n", "is empty"),
        ("result.json", CHAT + b'{"id": 1, "text": "I', "cut off"),
        ("result.json", CHAT + '{"text": "好'.encode()[:-1], "cut off"),
        ("result.json", CHAT + b"]} and more", "not valid JSON"),
        ("result.json", CHAT + b"[" * 100_000, "nested deeper"),
        ("result.json", b'{"skipped": ' + b"[" * 100_000, "nested deeper"),
        ("result.json", CHAT + b'"' + b"x" * 9_000_000, "limit of 8 MB"),
        ("result.json", CHAT + b"1e" + b"9" * 30 + b"]}", "not valid JSON"),
        ("result.json", CHAT + '"好的"]}'.encode("gbk"), "not UTF-8"),
        ("result.json", b'{"personal_information": {}}', "holds no chats"),
        ("result.json", b"[1]", "not a chat export"),
        ("package.json", b'{"name": "x", "type": "module"}', "not a chat export"),
        ("notes.pdf", b"%PDF-1.7", "not a chat export"),
        ("messages.html", b"<!DOCTYPE html>", "Machine-readable JSON"),
        ("export.zip", b"<html>Sign in", "download the export again"),
        ("export.zip", b"PK\x03\x04 and no more", "cut off"),
        ("export.tar.gz", b"\x1f\x8b", "Unpack it"),
        ("2026-03-09.json", b"[]", "part of a Slack export"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, said):
    with pytest.raises(InputError, match=said) as raised:
        read(write(tmp_path / name, content))
    assert name in str(raised.value)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (".DS_Store", "is empty"),
        ("ChatExport/messages.html", "Machine-readable JSON"),
        ("general/2026-03-09.json", "part of a Slack export"),
        ("channels.json", "without users.json"),
        ("export.zip", "Give that ZIP"),
        ("a/b/c/d/e/result.json", "within 4 folders"),
    ],
)
def test_a_folder_without_an_export_says_what_it_holds(tmp_path, file, said):
    write(tmp_path / file, b"[]")
    with pytest.raises(InputError, match=said):
        read(tmp_path)


def test_an_endless_number_spoils_only_its_message(tmp_path):
    path = write(tmp_path / "result.json", CHAT + b'{"id": ' + b"9" * 5000 + b"}]}")
    assert len(read(path, Malformed)) == 1


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere does not exist"):
        read(tmp_path / "nowhere")


@pytest.mark.parametrize("content", [b"", b'[{"ts": "1', b"{}"])
def test_a_broken_day_is_an_error_and_not_a_quiet_day(tmp_path, content):
    write(slack_export(tmp_path, slack_message()) / "general" / "2026-03-10.json", content)
    with pytest.raises(InputError, match="2026-03-10"):
        read(tmp_path)


def test_a_day_linked_from_outside_the_export_is_not_read(tmp_path):
    outside = write(tmp_path / "outside.json", [slack_message()])
    (slack_export(tmp_path / "export") / "general" / "2026-03-10.json").symlink_to(outside)
    with pytest.raises(InputError, match="leaves the export"):
        read(tmp_path / "export")


@pytest.mark.parametrize("name", ["../x.json", "a/../../x.json", "/x.json", "..\\x.json", "C:\\x.json"])
def test_a_zip_with_a_path_that_leaves_it_is_refused(tmp_path, name):
    path = zipped(slack_export(tmp_path / "export"))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(name, "[]")
    with pytest.raises(InputError, match="leaves the ZIP"):
        read(path)


@pytest.mark.parametrize(
    ("offset", "value", "said"),
    [(24, 2**31, "limit of 4 GB"), (24, 2**26, "200 times its size"), (24, 10, "Bad CRC"), (8, 0x80001, "password")],
    ids=["huge", "swollen", "understated", "encrypted"],
)
def test_a_zip_is_held_to_what_its_directory_declares(tmp_path, offset, value, said):
    path = zipped(slack_export(tmp_path / "export", slack_message()))
    content = bytearray(path.read_bytes())
    for start in range(len(content)):
        if content.startswith(b"PK\x01\x02", start):
            struct.pack_into("<I", content, start + offset, value)
    with pytest.raises(InputError, match=said):
        read(write(path, bytes(content)))


def test_one_broken_export_among_several_is_not_passed_over(tmp_path):
    telegram_export(tmp_path / "ChatExport_1")
    write(tmp_path / "ChatExport_2" / "result.json", CHAT)
    with pytest.raises(InputError, match=r"ChatExport_2.*cut off"):
        read(tmp_path)
