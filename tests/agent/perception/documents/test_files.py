from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.perception.documents import MAX_BYTES, format_of
from agent.perception.documents.decoding import decode
from domain.errors import UnreadableError

WESTERN = "José will send the café’s menu – it’ll cost €40"
SIMPLIFIED = "陈伟：周四前导出最终版的标志文件"
TRADITIONAL = "陳偉：週四前匯出最終版的標誌檔案"
ENGLISH_ROWS = """\
Task,Owner
Send the budget,Priya
Book the venue,Tom
Draft the launch post,Ana
Fix the login page,Ben
Order lunch,Maya
Review the contract,Sam
"""


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *((SIMPLIFIED, name) for name in ("utf-8", "utf-16", "gb18030")),
        *((TRADITIONAL, name) for name in ("big5", "gb18030")),
        ("BM will pay the €40 fee", "utf-8"),  # starts like a bitmap
    ],
)
def test_the_encoding_is_found_whatever_the_teams_language(texts, text, encoding, language):
    assert texts("notes.txt", f"{text}\r\n".encode(encoding), language) == [text]


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        (WESTERN, "cp1252", "en"),
        ("Größe prüfen, Müller", "cp1252", "en"),
        (f"{ENGLISH_ROWS}Don’t forget the keys,Tom", "cp1252", "en"),
        (f"{ENGLISH_ROWS}Отправить отчёт,Иван", "cp1251", "en"),
        (f"{ENGLISH_ROWS}見積書を送る,田中", "shift-jis", "en"),
        (f"{ENGLISH_ROWS}导出标志文件,陈伟", "gb18030", "zh-Hans"),
        (f"{ENGLISH_ROWS}匯出標誌檔案,陳偉", "big5", "zh-Hant"),
        (f"{ENGLISH_ROWS * 8}Send the deck,王芳\nCall the bank,李明", "gb18030", "zh-Hans"),
        (f"{ENGLISH_ROWS * 8}Send the deck,王芳\nCall the bank,李明", "big5", "en"),
    ],
)
def test_older_encodings_are_found_for_the_teams_that_use_them(text, encoding, language):
    assert decode(text.encode(encoding), language) == text


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
@pytest.mark.parametrize("above", ["Task,Owner\n", ENGLISH_ROWS], ids=["alone", "among English"])
@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        *((f"Send the deck,{name}", "gb18030") for name in ("陈伟", "林", "孙丽华", "韩静")),
        *((f"Send the deck,{name}", "big5") for name in ("陳偉", "許家瑋", "潘勇")),
        ("Réserver le café,Zoë", "mac-roman"),
        ("Größe prüfen,Müller", "cp1252"),
        ("Ship it – today,Tom", "cp1252"),
        ("Отправить отчёт,Иван", "cp1251"),
        ("見積書を送る,田中", "shift-jis"),
        ("보고서 보내기,김민수", "euc-kr"),
    ],
)
def test_a_few_foreign_words_are_right_or_the_file_is_refused(above, row, encoding, language):
    try:
        outcome = decode(f"{above}{row}\n".encode(encoding), language)
    except UnreadableError as error:
        outcome = str(error)
    assert outcome == above + row or "encoding is unclear. Save it as plain text or CSV in UTF-8" in outcome


@pytest.mark.parametrize("language", ["en", "zh-Hant"])
def test_a_big5_name_that_passes_for_gb18030_is_refused(language):
    with pytest.raises(UnreadableError, match="encoding is unclear"):
        decode(f"{ENGLISH_ROWS}Send the deck,楊華霞\n".encode("big5"), language)


@pytest.mark.parametrize(
    ("name", "mime", "expected"),
    [
        ("Notes.MD", "application/octet-stream", ".md"),
        ("plan.csv", "application/vnd.ms-excel", ".csv"),
        ("Notes 12.03", "text/plain; charset=utf-8", ".txt"),
        ("Minutes", "application/pdf", ".pdf"),
    ],
)
def test_documents_are_told_by_their_suffix_first(name, mime, expected):
    assert format_of(name, mime).suffixes[0] == expected


@pytest.mark.parametrize(("name", "mime"), [("server.log", "text/plain"), ("minutes.doc", "application/msword")])
def test_other_files_are_refused_with_the_list_of_formats(name, mime):
    with pytest.raises(UnreadableError, match=r"Only these kinds of file are read: \.docx, .*\.txt"):
        format_of(name, mime)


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


def test_a_stray_zero_byte_does_not_make_a_file_utf_16():
    assert decode(f"{ENGLISH_ROWS}Book the café\0,Zoë".encode(), "en") == f"{ENGLISH_ROWS}Book the café,Zoë"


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
