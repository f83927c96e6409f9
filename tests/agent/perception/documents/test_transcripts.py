import pytest

TEAMS = """WEBVTT

NOTE an invented meeting

a1/1-0
00:01.000 --> 00:03.000 align:start
<v Priya Nair>I'll send the R&amp;D budget</v>

a1/1-1
00:03.000 --> 00:04.000
<v Priya Nair>by <i>Thursday</i>.</v>

01:00:05.500 --> 01:00:07.000
<v Wei Chen>Thanks.</v>
"""
ZOOM = """1
00:00:01,000 --> 00:00:03,000
Priya Nair: I'll send the R&D budget

2
00:00:03,000 --> 00:00:04,000
by Thursday.

3
01:00:05,500 --> 01:00:07,000
Wei Chen: Thanks.
"""


def cues(*texts):
    return "".join(f"{at + 1}\n00:00:0{at},000 --> 00:00:0{at + 1},000\n{text}\n\n" for at, text in enumerate(texts))


@pytest.mark.parametrize(
    ("name", "text"), [("a.vtt", TEAMS), ("a.srt", ZOOM), ("a.txt", ZOOM), ("a.srt", ZOOM.replace("\n\n", "\n"))]
)
def test_cues_are_joined_into_turns(read, name, text):
    assert [(turn.speaker_name, turn.seconds, turn.text, turn.by_uploader) for turn in read(name, text)] == [
        ("Priya Nair", 1.0, "I'll send the R&D budget by Thursday.", False),
        ("Wei Chen", 3605.5, "Thanks.", False),
    ]


@pytest.mark.parametrize(
    ("spoken", "turns"),
    [
        (["陈伟：我周四前", "陈伟：导出文件"], [("陈伟", "我周四前导出文件")]),
        (["Who can?", "I will."], [(None, "Who can?"), (None, "I will.")]),
        (["Ana: Who can?", "- I will."], [("Ana", "Who can?"), (None, "I will.")]),
        (["Ana: Who can?", "", "Wei: I will."], [("Ana", "Who can?"), ("Wei", "I will.")]),
        (["Here is the plan: we wait"], [(None, "Here is the plan: we wait")]),
        (["I'll send", "I'll send\nthe deck"], [(None, "I'll send the deck")]),
    ],
)
def test_words_go_only_to_the_speaker_who_is_named(read, spoken, turns):
    assert [(turn.speaker_name, turn.text) for turn in read("a.srt", cues(*spoken))] == turns
