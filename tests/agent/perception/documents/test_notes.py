from hypothesis import given
from hypothesis import strategies as st

from agent.perception.documents.notes import read_notes
from agent.perception.documents.prose import MAX_PASSAGE
from domain.events import Modality
from tests.agent.perception.documents.todos import todos_in

NOTES = """# Launch meeting

We looked at the new site together and agreed that the colours are fine
for now.

## Action items

* [ ] **Priya Nair**: send the budget to finance by Thursday
* [x] Wei Chen: book the venue

* Wei Chen to update the pricing page
"""


def test_a_list_stays_with_its_heading_and_ticked_items_are_left_out(texts):
    assert texts("notes.md", NOTES) == [
        "# Launch meeting\nWe looked at the new site together and agreed that the colours are fine for now.",
        "Action items\n- Priya Nair: send the budget to finance by Thursday\n- Wei Chen to update the pricing page",
    ]


def test_notes_become_todos(read):
    todos = todos_in(read("notes.md", NOTES), Modality.FILE)
    assert [(owner, due) for owner, _, due in todos] == [("Priya Nair", "2026-03-12"), ("Wei Chen", "None")]


def test_a_long_list_repeats_its_heading(texts):
    items = [f"- Wei Chen: check room {number}" for number in range(500)]
    passages = [text.split("\n") for text in texts("notes.txt", "\n".join(["Next steps:", *items]))]

    assert len(passages) > 1
    assert {lines[0] for lines in passages} == {"Next steps:"}
    assert [line for lines in passages for line in lines[1:]] == items


@given(st.lists(st.sampled_from(["word ", "End. ", "预算", "。", "\n", "\n\n", "x" * 2000]), max_size=60))
def test_prose_is_cut_but_never_lost(parts):
    text = "".join(parts)
    passages = [passage.text for passage in read_notes(text)]

    assert all(len(passage) <= MAX_PASSAGE for passage in passages)
    assert list(filter(str.isalpha, "".join(passages))) == list(filter(str.isalpha, text))
