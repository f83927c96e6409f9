import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.platforms.slack.canvases import canvas_as_markdown
from bot.platforms.slack.messages import events_of
from bot.platforms.slack.workspace import Workspace
from domain.errors import UnreadableError
from tests.support.slack.posts import ANA, canvas, canvas_list, canvas_mention, form, mail, said, table

WORKSPACE = Workspace({ANA: {"name": "Ana Ruiz"}}.get, {"C0000000A": "launch"}.get)
PIECES = [
    *("<ul>", "</ul>", "<li>", "<table>", "<tr>", "</tr>", "<td>", "<del>", "<br>"),
    *("\n", " ", "*", ":", "|", "> ", "--"),
    *("Task", "Owner", "From", "On 2 March", "wrote:", "Thanks,", "from ", f"<@{ANA}>", "<@U404NONE>", "负责人", ":x:"),
]


def markdown(*sections):
    return canvas_as_markdown(canvas(*sections).decode(), WORKSPACE).split("\n")


def test_headings_lists_and_tables_are_kept_with_names_for_ids():
    cells = "".join(f"<td><p class='line'>{cell}</p></td>" for cell in ("A | B", canvas_mention(ANA)))
    assert markdown(
        "<h2>R&amp;D :tada:</h2><p class='line'>See #C0000000A and @U00000404, <del>not this</del></p>",
        "<p class='prettyprint line'>rm -r build</p>",
        canvas_list("one", ["two"], "three", ticked=["three"]),
        f"<table><tr><td>Task</td><td>Owner</td></tr><tr>{cells}</tr></table>",
    ) == [
        "## R&D 🎉",
        "See #launch and @unknown,",
        "- one",
        "    - two",
        "- [x] three",
        "",
        "| Task | Owner |",
        "| --- | --- |",
        "| A \\| B | @Ana Ruiz |",
    ]


def test_a_lists_indent_is_bounded():
    assert markdown("<p>top</p>", "<ul>" * 500, "<li>deep</li>") == ["top", "    " * 8 + "- deep"]


def test_a_canvas_that_is_not_html_is_unread():
    with pytest.raises(UnreadableError, match="canvas"):
        canvas_as_markdown('{"root": {}}', WORKSPACE)


@pytest.mark.parametrize(("has_ended", "files"), [(False, []), (True, ["F1"])])
def test_a_huddles_canvas_is_read_once_it_has_ended(has_ended, files):
    fields = {"subtype": "huddle_thread", "room": {"has_ended": has_ended}, "files": [{"id": "F1", "filetype": "quip"}]}
    events = events_of(said("USLACKBOT", "", **fields), "C1", WORKSPACE)
    assert [file.id for event in events for file in event.attachments] == files


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_words_in_any_kind_of_post_are_read_without_an_error_or_a_users_id(text):
    posts = (form(text), said(ANA, text, **table(("Task", "Owner"), (text[:3], ANA))))
    events = [event for post in posts for event in events_of(post, "C1", WORKSPACE)]
    assert not any("U404NONE" in event.text or ANA in event.text for event in events)
    assert len({event.key for event in events_of(mail(text, "Fwd: x"), "C1", WORKSPACE)}) in (1, 2)
    assert "U404NONE" not in canvas_as_markdown(f"<div>{text}", WORKSPACE)
