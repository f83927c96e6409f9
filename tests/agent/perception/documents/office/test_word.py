from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from domain.events import Modality
from tests.agent.perception.documents.test_tables import ITEMS, ROWS
from tests.agent.perception.documents.todos import todos_in
from tests.support.office_files import fill_table, saved

pytestmark = pytest.mark.usefixtures("in_this_process")


def with_body(xml):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))
    return saved(document)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_list_and_a_table_become_todos(read):
    document = docx.Document()
    document.add_heading("Action items")
    document.add_paragraph("Wei Chen: export the logo files by Friday", "List Bullet")
    fill_table(document.add_table(4, 4), ROWS)

    assert todos_in(read("notes.docx", saved(document)), Modality.FILE) == [
        ("Wei Chen", "Export the logo files", "2026-03-13"),
        ("Priya Nair", "Send the budget to finance", "2026-03-12"),
        ("Wei Chen", "Pricing page copy", "None"),
    ]


def test_a_file_saved_by_libreoffice_reads_like_its_pdf(texts):
    word, pdf = ((Path(__file__).parent / "files" / f"libreoffice.{kind}").read_bytes() for kind in ("docx", "pdf"))
    found = texts("notes.docx", word)

    assert found == texts("notes.pdf", pdf)
    assert "Action items:\n- Nadia Ferrow: Renew the lease" in found  # its owner's cell is merged with the one above
    assert not [text for text in found if "blue ink" in text or "water bill" in text]  # struck out, and done


def test_tracked_changes_count_as_accepted(texts):
    changed = f"{run('Wei will pay by ')}<w:del>{run('Monday')}</w:del><w:ins>{run('Friday')}</w:ins>"
    hidden = run(" or never", "<w:strike/>") + run(" [hint]", "<w:vanish/>") + run(".", '<w:strike w:val="0"/>')
    assert texts("a.docx", with_body(f"<w:p>{changed}{hidden}</w:p>")) == ["Wei will pay by Friday."]


def test_content_controls_links_and_text_boxes_are_read(texts):
    link = f"<w:hyperlink>{run('the plan')}</w:hyperlink>"
    control = f"<w:sdt><w:sdtContent><w:p>{run('See ')}{link}</w:p></w:sdtContent></w:sdt>"
    box = f"<w:p><w:r><w:pict><w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent></w:pict></w:r></w:p>"
    assert texts("a.docx", with_body(control + box)) == ["See the plan", "In a box"]


def test_a_ticked_box_is_finished_work(texts):
    ticked = '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>'
    body = f"<w:p>{run('☐ Order paper')}</w:p><w:p>{run('☒ Order ink')}</w:p><w:p>{ticked}{run(' Order glue')}</w:p>"
    assert texts("a.docx", with_body(body)) == ["☐ Order paper"]


def test_minutes_that_are_laid_out_as_one_table_are_read(read):
    document = docx.Document()
    rows = [
        ("参会人员", "王芳、陈伟"),
        ("待办事项", "1. 陈伟：周五前预订场地\n2. 王芳：周三前整理预算表"),
        ("任务", "负责人", "截止日期"),
        ("更新价格页面", "王芳", "3月12日"),
    ]
    table = document.add_table(4, 3)
    for at in (0, 1):
        table.cell(at, 1).merge(table.cell(at, 2))
    fill_table(table, rows)

    assert todos_in(read("纪要.docx", saved(document)), Modality.FILE) == [
        ("陈伟", "预订场地", "2026-03-13"),
        ("王芳", "整理预算表", "2026-03-11"),
        ("王芳", "更新价格页面", "2026-03-12"),
    ]


def test_a_section_row_does_not_end_a_task_table_and_other_tables_say_nothing(texts):
    document = docx.Document()
    table = fill_table(document.add_table(5, 4), [*ROWS[:2], ["Website"], *ROWS[2:]])
    table.cell(2, 0).merge(table.cell(2, 3))
    fill_table(document.add_table(2, 3), [("Item", "Amount", "Paid"), ("Print the badges", "120", "no")])
    assert texts("a.docx", saved(document)) == ITEMS


TURNS = [("Priya Nair", "Can you book the venue?"), ("Wei Chen", "Yes, I'll book it by Friday.")]


def teams_transcript():
    document = docx.Document()
    for line in ("Launch sync-20260309_100012-Meeting Recording", "March 9, 2026, 10:00AM", "12m 4s"):
        document.add_paragraph(line)
    for (name, words), time in zip(TURNS, ("0:03", "0:11"), strict=True):
        paragraph = document.add_paragraph()
        paragraph.add_run(f"\n{name}   ").bold = True
        paragraph.add_run(f"{time}\n{words}")
    return document


def older_teams_transcript():
    document = docx.Document()
    for at, (name, words) in enumerate(TURNS):
        document.add_paragraph(f"0:0:{at}.0 --> 0:0:{at}.900\n{name}\n{words}")
    return document


def meet_transcript():
    document = docx.Document()
    document.add_heading("Launch sync (2026-03-09 10:00 GMT) - Transcript", 0)
    document.add_heading("Attendees")
    document.add_paragraph("Priya Nair, Wei Chen")
    document.add_heading("Transcript")
    for (name, words), time in zip(TURNS, ("00:00:00", "00:05:00"), strict=True):
        document.add_heading(time, 3)
        document.add_paragraph(f"{name}: {words}")
    return document


@pytest.mark.parametrize("transcript", [teams_transcript, older_teams_transcript, meet_transcript])
def test_a_transcript_has_its_speakers(read, transcript):
    assert [(turn.speaker_name, turn.text) for turn in read("call.docx", saved(transcript()))] == TURNS
