import io
import random
import subprocess
import sys
import zipfile
from contextlib import suppress

import pptx
import pytest

from agent.perception.documents.office import convert, limits
from domain.errors import UnreadableError
from tests.agent.perception.documents.test_tables import ROWS
from tests.support.exports import telegram_export, telegram_message
from tests.support.office_files import LOCKED_OFFICE_FILE, pdf_file, pdf_rows, pdf_text, saved, word_file, workbook
from tests.support.paths import ROOT

LIBRARIES = {"docx", "pptx", "openpyxl", "pdfplumber", "pdfminer", "pypdfium2", "lxml"}


def slides(count):
    deck = pptx.Presentation()
    for _ in range(count):
        deck.slides.add_slide(deck.slide_layouts[6])
    return saved(deck)


def unpacking_to(size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("word/document.xml", bytes(size))
    return file.getvalue()


REFUSALS = [
    ("a.docx", lambda: LOCKED_OFFICE_FILE, "locked with a password"),
    ("a.pdf", lambda: pdf_file("", locked=True), "locked with a password"),
    ("a.xlsx", lambda: LOCKED_OFFICE_FILE[:512], "old Office format"),
    ("a.docx", lambda: word_file("Hello")[:5000], "damaged"),
    ("a.pptx", lambda: word_file("Hello"), "not what its name says"),
    ("a.pdf", lambda: b"", "damaged"),
    ("a.pdf", lambda: bytes(limits.MAX_BYTES + 1), "over 20 MB"),
    ("a.docx", lambda: unpacking_to(limits.MAX_UNPACKED_BYTES + 1), "over 50 MB when unpacked"),
    ("a.xlsx", lambda: saved(workbook(Long=[["a" * 30_000]] * 70)), "over 2,000,000 characters"),
    ("a.pdf", lambda: pdf_file(*[""] * 101), "over 100 pages"),
    ("a.pptx", lambda: slides(101), "over 100 pages"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS)
def test_what_cannot_be_read_is_refused_with_its_cause(in_this_process, read, name, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(name, content())


def test_a_conversion_that_runs_out_of_time_is_stopped(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(word_file("Hello"))
    with pytest.raises(UnreadableError, match="too much time"):
        convert("word", path, tmp_path, seconds=0)


def test_a_pdf_with_any_bytes_changed_is_read_or_refused(in_this_process, read):
    whole, chance = pdf_file(pdf_text(72, 90, "Notes") + pdf_rows(100, ROWS, ruled=True)), random.Random(1)
    for _ in range(30):
        damaged = bytearray(whole)
        for at in chance.sample(range(len(whole)), 4):
            damaged[at] = chance.randrange(256)
        with suppress(UnreadableError):
            assert all(passage.text.strip().encode() for passage in read("a.pdf", bytes(damaged)))


def test_only_the_converters_process_loads_a_library_and_only_the_one_it_needs(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(word_file("Hello"))

    def loaded_by(code):
        program = f"import sys, pathlib; path = pathlib.Path(sys.argv[1]); {code}; print(*sys.modules)"
        return LIBRARIES & set(
            subprocess.check_output([sys.executable, "-c", program, path], cwd=ROOT, text=True).split()
        )

    assert not loaded_by(
        "import agent.perception.attachments, bot.cli.spreadsheet_import.tables; "
        "import agent.perception.documents as d, domain.media as m; "
        "assert d.read_document(path, path.name, m.Hints(), '', ocr=None) == [m.Passage('Hello')]"
    )
    worker = "import agent.perception.documents.office.worker as w; w.parts_of('word', path, path.parent)"
    assert loaded_by(worker) == {"docx", "lxml"}


@pytest.mark.parametrize(("language", "reason"), [("zh-Hans", "文件有密码保护"), ("zh-Hant", "檔案有密碼保護")])
def test_the_digest_counts_a_locked_file_in_the_teams_language(weekloop, tmp_path, language, reason):
    message = telegram_message(1, "纪要", file="纪要.docx", file_name="纪要.docx", file_size=3_000_000)
    export = telegram_export(tmp_path / "export", message)
    (tmp_path / "export" / "纪要.docx").write_bytes(LOCKED_OFFICE_FILE)
    assert reason in "".join(weekloop("digest", export, "--language", language).out.split())
