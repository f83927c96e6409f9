import pptx
import pytest

from domain.events import Modality
from tests.agent.perception.documents.test_tables import ITEMS, ROWS
from tests.agent.perception.documents.todos import todos_in
from tests.support.office_files import fill_table, saved

pytestmark = pytest.mark.usefixtures("in_this_process")


def add_slide(deck, title, body=""):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, body
    return slide


def test_next_steps_and_notes_become_todos_and_other_slides_do_not(read):
    deck = pptx.Presentation()
    add_slide(deck, "Our strategy", "Sales grew by a tenth\nImprove the shop window\nBuild trust")
    slide = add_slide(deck, "Next steps", "Wei Chen: export the logo files by Friday\nWei Chen: order ink")
    slide.placeholders[1].text_frame.paragraphs[1].runs[0].font._element.set("strike", "sngStrike")
    slide.notes_slide.notes_text_frame.text = "Priya Nair will send the budget by Thursday."
    add_slide(deck, "Next steps", "Wei Chen: book the venue").element.set("show", "0")

    assert todos_in(read("review.pptx", saved(deck)), Modality.FILE) == [
        ("Wei Chen", "Export the logo files", "2026-03-13"),
        ("Priya Nair", "Send the budget", "2026-03-12"),
    ]


def test_tables_and_grouped_boxes_are_read_from_the_top_down(texts):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    fill_table(shapes.add_table(4, 4, 0, 5000, 8000, 8000).table, ROWS)
    shapes.add_group_shape().shapes.add_textbox(0, 100, 900, 900).text_frame.text = "Where we stand"
    assert texts("review.pptx", saved(deck)) == ["Where we stand", *ITEMS]


def test_an_owner_merged_over_two_rows_has_both(texts):
    deck = pptx.Presentation()
    table = add_slide(deck, "").shapes.add_table(3, 2, 0, 0, 8000, 8000).table
    fill_table(table, [("Task", "Owner"), ("Paint", "Wei Chen"), ("Sand",)]).cell(1, 1).merge(table.cell(2, 1))
    assert texts("a.pptx", saved(deck)) == [f"Action items:\n- Wei Chen: {task}" for task in ("Paint", "Sand")]
