from pathlib import Path

import pypdfium2
import pytest

from domain.errors import UnreadableError
from domain.events import Modality
from tests.agent.perception.documents.todos import todos_in
from tests.support.office_files import pdf_file, pdf_rows, pdf_text, saved

pytestmark = pytest.mark.usefixtures("in_this_process")

HEADER = ("Task", "Owner", "Due")
BUDGET = ("Send the budget\nto Berlin", "Priya Nair", "2026-03-12")
VENUE = ("Book the venue", "Wei Chen", "")
ITEMS = [
    "Action items:\n- Priya Nair: Send the budget to Berlin, by 2026-03-12",
    "Action items:\n- Wei Chen: Book the venue",
]
NOTES = pdf_text(72, 100, "Action items", 16) + pdf_text(72, 130, "• Wei Chen: export the logo files by Friday")


def scanned(pdf, pages=1):
    picture = pypdfium2.PdfDocument(pdf)[0].render(scale=2).to_pil().convert("L")
    return saved(picture, "PDF", save_all=True, append_images=[picture] * (pages - 1), resolution=144)


def test_a_wrapped_item_keeps_its_deadline_and_a_watermark_is_left_out(read):
    page = (
        "BT /F 60 Tf 0.7 0.7 -0.7 0.7 100 600 Tm (DRAFT) Tj ET\n"
        + NOTES
        + pdf_text(
            72, 145, "• Priya Nair: send the revised budget for the spring fair and both shops to the finance team by"
        )
        + pdf_text(80, 160, "March 17")
    )
    passages = read("notes.pdf", pdf_file(page))

    assert [passage.text.splitlines()[0] for passage in passages] == ["Action items"]
    assert [(owner, due) for owner, _, due in todos_in(passages, Modality.FILE)] == [
        ("Wei Chen", "2026-03-13"),
        ("Priya Nair", "2026-03-17"),
    ]


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("repeated", [[], [HEADER]], ids=["one header", "repeated header"])
def test_a_table_runs_on_over_a_page_break(texts, ruled, repeated):
    def margins(page):
        return pdf_text(72, 30, "Launch minutes") + pdf_text(280, 810, f"Page {page} of 2")

    first = margins(1) + pdf_rows(690, [HEADER, BUDGET], ruled=ruled)
    second = margins(2) + pdf_rows(72, [*repeated, VENUE], ruled=ruled) + pdf_text(72, 200, "Thanks, all.")
    assert texts("plan.pdf", pdf_file(first, second)) == [*ITEMS, "Thanks, all."]


def test_a_printed_sheets_date_may_touch_the_next_column(texts):
    header = "".join(pdf_text(*cell) for cell in [(72, 100, "Task"), (250, 100, "Due"), (330, 100, "Owner")])
    row = "".join(pdf_text(*cell) for cell in [(72, 114, "Paint"), (270, 114, "2026-03-12"), (330, 114, "Wei Chen")])
    assert texts("plan.pdf", pdf_file(header + row)) == ["Action items:\n- Wei Chen: Paint, by 2026-03-12"]


def test_bold_that_is_faked_by_printing_twice_is_read_once(texts):
    assert texts("a.pdf", pdf_file(pdf_text(72, 100, "Fill all") + pdf_text(72.3, 100.3, "Fill all"))) == ["Fill all"]


def test_two_columns_are_read_one_after_the_other(texts):
    left = pdf_text(72, 100, "• Order ink") + pdf_text(72, 115, "• Order paper")
    right = pdf_text(320, 100, "• Paint") + pdf_text(320, 115, "• Sand")
    assert texts("a.pdf", pdf_file(left + right)) == ["- Order ink\n- Order paper\n- Paint\n- Sand"]


def test_chinese_printed_from_chrome_has_its_own_characters(texts):
    found = texts("纪要.pdf", (Path(__file__).parent / "files" / "chrome_chinese.pdf").read_bytes())
    assert "待办：\n- 王芳：更新价格页面，并且检查所有门店的工作时间是否已经写对了没有遗漏，3月12日前" in found


def test_a_scanned_page_is_read_by_ocr_with_its_confidence(read):
    after = pdf_text(72, 290, "Wei Chen will order the paper on Thursday.")
    passages = read("scan.pdf", scanned(pdf_file(NOTES + pdf_rows(170, [HEADER, BUDGET], ruled=False) + after)))

    assert todos_in(passages, Modality.FILE) == [
        ("Wei Chen", "Export the logo files", "2026-03-13"),
        ("Priya Nair", "Send the budget to Berlin", "2026-03-12"),
        ("Wei Chen", "Order the paper", "2026-03-12"),
    ]
    assert all(0.75 < passage.confidence < 1 for passage in passages)


def test_without_tesseract_only_a_scan_is_unread(texts, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert texts("notes.pdf", pdf_file(NOTES, "")) == ["Action items\n- Wei Chen: export the logo files by Friday"]
    with pytest.raises(UnreadableError, match="check Tesseract"):
        texts("scan.pdf", scanned(pdf_file(NOTES)))


def test_too_many_scanned_pages_are_refused(read):
    with pytest.raises(UnreadableError, match="over 10 scanned pages"):
        read("scan.pdf", scanned(pdf_file(NOTES), pages=11))
