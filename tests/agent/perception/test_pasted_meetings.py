import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from domain.events import Event, Modality
from domain.extraction import Week
from domain.teams import Team
from tests.agent.perception.documents.meetings import CHINESE, ENGLISH, LAYOUTS, saved
from tests.agent.perception.documents.todos import MONDAY, ROSTER

POSTER = "slack:U2"  # 王芳


def changes_from(*texts):
    events = [Event("slack:C1", str(at), POSTER, MONDAY, text) for at, text in enumerate(texts)]
    changes = extract_and_check(Week(Team("launch"), ROSTER, events), BuiltinExtractor()).changes
    assert not any(change.findings for change in changes)
    return changes


def owners_and_days(*texts):
    return [(ROSTER.name_of(change.after.owner), str(change.after.due)) for change in changes_from(*texts)]


@pytest.mark.parametrize("meeting", [ENGLISH, CHINESE], ids=["english", "chinese"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pasted_promise_is_its_speakers_and_not_the_posters(layout, meeting):
    assert owners_and_days(saved(layout, meeting)) == [(meeting[1][0], "2026-03-13"), (meeting[0][0], "2026-03-12")]


@pytest.mark.parametrize("layout", ["otter", "no times", "zoom vtt"])
def test_the_posters_own_words_around_it_stay_theirs(layout):
    text = (
        f"I'll order the gift boxes by Tuesday.\n```{saved(layout, ENGLISH)}```\n\nI'll renew the domain by March 20."
    )
    assert owners_and_days(text) == [
        ("王芳", "2026-03-10"),
        ("Wei Chen", "2026-03-13"),
        ("Priya Nair", "2026-03-12"),
        ("王芳", "2026-03-20"),
    ]


def test_the_quotation_is_the_messages_own_words():
    spoken = [("Wei Chen", 4, "Right. I'll, uh, send the catalogue to\nthe printer by Friday."), ENGLISH[0]]
    text = saved("zoom captions", spoken)
    [change] = changes_from(text)
    [cited] = change.evidence

    assert cited.quote in text
    assert "send the catalogue to\nthe printer" in cited.quote
    assert (cited.speaker, cited.modality, cited.part) == ("slack:U1", Modality.TEXT, "")


def test_pasted_minutes_lose_their_attendees_and_gain_their_owners():
    text = (
        "Planning meeting\nPresent: Priya Nair (design), Wei Chen (print)\nAgenda\n1. Review the budget - Priya\n"
        "2. Plan the fair - Wei\n\nACTION: WC to design the poster by Friday.\nI'll book the hall by Thursday."
    )
    assert owners_and_days(text) == [("Wei Chen", "2026-03-13"), ("王芳", "2026-03-12")]


@pytest.mark.parametrize(
    ("header", "due"),
    [
        ("Fair planning - 2026/03/05 09:30 GMT - Transcript", "2026-03-06"),
        ("Fair planning-20260305_093000-Meeting Recording", "2026-03-06"),
        ("Fair planning\nThu, Mar 05, 2026 9:30AM • 6:41", "2026-03-06"),
        ("Fair planning\nDate: Thursday 5th March 2026", "2026-03-06"),
        ("2026年3月5日 上午 9:30|6分钟 41秒", "2026-03-06"),
        ("Planning for 5 March 2026", "2026-03-10"),
        ("Fair planning\nLast meeting\n5 March 2026", "2026-03-10"),
        ("Fair planning, 05/03/2026", "2026-03-10"),
        ("Fair planning, 20 March 2026", "2026-03-10"),
        ("Fair planning, 5 March 2025", "2026-03-10"),
        ("Fair planning, 30 February 2026", "2026-03-10"),
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        saved("otter", [ENGLISH[0], ("Wei Chen", 9, "I'll send the catalogue tomorrow.")]),
        "Present: Wei Chen\nACTION: WC to send the catalogue tomorrow.",
    ],
    ids=["transcript", "minutes"],
)
def test_tomorrow_counts_from_the_day_of_a_recent_meeting(header, body, due):
    assert owners_and_days(f"{header}\n\n{body}") == [("Wei Chen", due)]


def test_words_to_two_people_are_not_taken_for_theirs():
    [change] = changes_from("Wei: I'll send you the catalogue by Friday\nPriya: thanks for the photos")
    assert change.after.owner != "slack:U1"
