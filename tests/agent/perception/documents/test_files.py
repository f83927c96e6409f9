from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.perception.documents import MAX_BYTES, is_document
from domain.errors import UnreadableError

WESTERN = "José will send the café’s menu – it’ll cost €40"
SIMPLIFIED = "陈伟：周四前导出最终版的标志文件"
TRADITIONAL = "陳偉：週四前匯出最終版的標誌檔案"


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-16", "gb18030")),
        *((TRADITIONAL, name) for name in ("big5", "gb18030")),
        ("Größe prüfen, Müller", "cp1252"),
    ],
)
def test_the_encoding_is_found_whatever_the_teams_language(texts, text, encoding, language):
    assert texts("notes.txt", f"{text}\r\n".encode(encoding), language) == [text]


@pytest.mark.parametrize(
    ("name", "mime", "expected"),
    [
        ("Notes.MD", "application/octet-stream", True),
        ("plan.csv", "application/vnd.ms-excel", True),
        ("Notes 12.03", "text/plain; charset=utf-8", True),
        ("server.log", "text/plain", False),
        ("contract.pdf", "application/pdf", False),
    ],
)
def test_documents_are_told_by_their_ending_first(name, mime, expected):
    assert is_document(name, mime) is expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\3\4" + bytes(range(256)) * 4, "not text"),
        (b"<!DOCTYPE html><title>Sign in</title>", "sign-in page"),
        (b"a" * (MAX_BYTES + 1), "over 2 MB"),
    ],
    ids=["zip", "page", "large"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read("plan.csv", content)


def test_an_empty_file_says_nothing(read):
    assert read("a.txt", "") == read("a.csv", "\n") == read("a.vtt", "WEBVTT\n") == []


PIECES = [
    b"Task,Owner\n",
    b"00:01.0 --> 00:02.0\n",
    b"\n",
    b"|",
    b"---",
    b'"',
    b"\xb3\xc2",
    b"\xff\xfe",
    b"<v A>",
    b"# ",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["a.md", "a.csv"]), st.lists(st.sampled_from(PIECES) | st.binary(max_size=4)))
def test_any_bytes_are_read_or_refused(read, name, pieces):
    with suppress(UnreadableError):
        assert all(passage.text.strip().encode() for passage in read(name, b"".join(pieces)))
