import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.language.names import Names
from agent.perception.documents.prose import MAX_PASSAGE
from agent.perception.documents.transcripts import find_transcript, read_transcript
from agent.perception.passages import person_shown_as
from tests.agent.perception.documents.meetings import CHINESE, ENGLISH, LAYOUTS, saved
from tests.agent.perception.documents.todos import ROSTER, work_in

CATALOGUE = ("Wei Chen", "Send the catalogue", "2026-03-13")
PHOTOGRAPHER = ("Priya Nair", "Book the photographer", "2026-03-12")


def turns(passages):
    return [(each.speaker_name, each.text) for each in passages if each.speaker_name]


@pytest.mark.parametrize("meeting", [ENGLISH, CHINESE], ids=["english", "chinese"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_tools_layout_gives_the_turns_and_only_the_promises(read, layout, meeting):
    passages = read("meeting.txt", saved(layout, meeting))

    assert [(name.removesuffix(" (Studio)"), words) for name, words in turns(passages)] == [
        (name, words) for name, _, words in meeting
    ]
    todos = work_in(passages)
    assert [(owner, due) for owner, _, due in todos] == [(meeting[1][0], "2026-03-13"), (meeting[0][0], "2026-03-12")]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if "vtt" not in name and "srt" not in name])
def test_word_may_put_an_empty_line_after_every_line(read, layout):
    text = saved(layout, ENGLISH).replace("\n", "\n\n")
    assert work_in(read("meeting.txt", text)) == [CATALOGUE, PHOTOGRAPHER]


@pytest.mark.parametrize(
    ("layout", "seconds"), [("otter", [4, 26, 71]), ("zoom captions", [0, 22, 67]), ("meet chat", [0, 60, 120])]
)
def test_times_count_from_the_start_of_the_meeting(read, layout, seconds):
    assert [turn.seconds for turn in read("meeting.txt", saved(layout, ENGLISH))] == seconds


@pytest.mark.parametrize(
    "spoken",
    [
        [("Wei Chen", "I'll send the catalogue"), ("Wei Chen", "to the printer by Friday.")],
        [("Wei Chen", "I'll send the catalogue to the…"), ("Wei Chen", "printer by Friday.")],
        [("Wei Chen", "I'll send the catalogue to the printer.\nby Friday.")],
        [("Wei Chen", "I'll send the catalogue to the printer by"), ("Wei Chen", "Friday.")],
        [("Wei Chen", "I'll send the"), ("Priya Nair", "Yeah."), ("Wei Chen", "catalogue to the printer by Friday.")],
        [("Wei Chen", "Um, I'll, uh, send the the catalogue to the printer, um, by Friday.")],
        [("Wei Chen", "I'll send the catalogue to the\nPage 1 of 2\nprinter by Friday.")],
    ],
)
def test_a_sentence_is_read_whole_however_it_was_cut(read, spoken):
    text = saved("zoom captions", [(name, 5 * at, words) for at, (name, words) in enumerate(spoken)])
    assert turns(read("captions.txt", text))[0] == ("Wei Chen", "I'll send the catalogue to the printer by Friday.")


def test_a_chinese_sentence_is_joined_across_a_listeners_murmur(read):
    spoken = [("陈伟", 1, "呃，我周五前把产品目录"), ("王芳", 3, "嗯。"), ("陈伟", 4, "发给印刷厂。")]
    assert turns(read("a.txt", saved("tencent", spoken))) == [
        ("陈伟", "我周五前把产品目录发给印刷厂。"),
        ("王芳", "嗯。"),
    ]


@pytest.mark.parametrize("layout", ["meet", "otter", "zoom vtt"])
def test_ill_do_it_belongs_to_whoever_said_it(read, layout):
    spoken = [("Priya Nair", 4, "Can someone book the photographer by Thursday?"), ("Wei Chen", 9, "I'll do it.")]
    assert work_in(read("a.txt", saved(layout, spoken))) == [("Wei Chen", *PHOTOGRAPHER[1:])]


@pytest.mark.parametrize(
    ("label", "owner"),
    [
        ("Chen, Wei", "Wei Chen"),
        ("Chen, Wei (Sales)", "Wei Chen"),
        ("Wei Chen (he/him)", "Wei Chen"),
        ("Wei Chen | Studio", "Wei Chen"),
        ("Wei's iPhone", "Wei Chen"),
        ("Dr. Wei Chen", "Wei Chen"),
        ("wei chen", "Wei Chen"),
        ("产品部-陈伟", "陈伟"),
        ("陳偉 David", "陈伟"),
        ("Chen, Linda", None),
        ("Speaker 2", None),
        ("说话人 2", None),
        ("Unknown Speaker", None),
    ],
)
@pytest.mark.parametrize("layout", ["otter", "teams vtt", "time first"])
def test_a_display_name_stands_for_a_member_or_for_nobody(read, layout, label, owner):
    spoken = [
        ("Priya Nair", 1, "Hello."),
        (label, 12, "I'll send it."),
        ("Priya Nair", 23, "Good."),
        (label, 34, "Bye."),
    ]
    said = read("a.txt", saved(layout, spoken))[1]
    person = person_shown_as(said.speaker_name, Names(ROSTER))
    assert (said.text, person and person.name) == ("I'll send it.", owner)


def test_words_under_a_time_without_a_name_are_not_the_last_speakers(read):
    text = "Wei Chen  0:03\nHello.\n\n0:09\nI'll book it.\n\nPriya Nair  0:15\nThanks."
    assert [turn.speaker_name for turn in read("a.txt", text)] == ["Wei Chen", None, "Priya Nair"]


def test_times_are_taken_off_a_recording_without_names(read):
    text = "[00:00:04] Hello, all.\n[00:00:09] I'll send the catalogue\n[00:00:12] to the printer by Friday."
    assert work_in(read("a.txt", text)) == [(None, *CATALOGUE[1:])]


def test_a_meetings_chat_is_read_without_private_messages_quotations_and_bots(read):
    text = (
        "10:00:01 From Priya's Notetaker to Everyone:\n\tI'll send the notes to everyone by tomorrow.\n"
        "10:00:12 From Wei Chen to Priya Nair (Direct Message):\n\tI'll hand in my notice by Friday.\n"
        "10:00:23 From Wei Chen to Everyone:\n\tTwo things:\n\t- paper\n\t- ink\n"
        '10:00:34 From Priya Nair to Everyone:\n\tReacted to "I\'ll send the cata..." with 👍\n'
        '10:00:45 From Priya Nair to Everyone:\n\tReplying to "I\'ll send the cata..."\n\t\n\tThanks\n'
    )
    assert turns(read("chat.txt", text)) == [("Wei Chen", "Two things:\n- paper\n- ink"), ("Priya Nair", "Thanks")]


@pytest.mark.parametrize(
    "words",
    [
        "Wei, great photos.",
        "I'll hand over to Wei.",
        "Wei, can you go to the next slide?",
        "I'll put the link in the chat.",
        "Wei, can you walk us through the budget?",
        "Let me open the budget spreadsheet.",
        "Let's check the second tab.",
        "I'll give you ten minutes back.",
        "我共享一下屏幕。",
        "我把链接发到聊天框。",
    ],
)
def test_running_the_meeting_is_not_work(read, words):
    assert work_in(read("a.txt", saved("zoom captions", [("Priya Nair", 1, words)]))) == []


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("Let me send the catalogue to the printer after the call.", "None"),
        ("Let me send the catalogue to the printer, by Friday.", "2026-03-13"),
        ("I have to drop in five minutes. I'll send the catalogue to the printer by Friday.", "2026-03-13"),
        ("I'll send the catalogue to the printer two days before the fair.", "2026-03-18"),
    ],
)
def test_work_for_later_is_found_amid_such_talk(read, words, due):
    text = saved("otter", [("Priya Nair", 1, "The fair is on March 20."), ("Wei Chen", 9, words)])
    [(owner, title, day)] = work_in(read("a.txt", text))
    assert (owner, day) == ("Wei Chen", due)
    assert title.startswith("Send the catalogue")


@pytest.mark.parametrize("layout", ["meet", "otter"])
@pytest.mark.parametrize("notes_first", [True, False])
def test_notes_beside_a_transcript_are_read_as_notes(read, layout, notes_first):
    notes, talk = "Action items\nWei Chen: order the gift boxes by Wednesday\n\n", saved(layout, ENGLISH)
    todos = work_in(read("a.txt", notes + talk if notes_first else talk + notes))
    assert sorted(todos) == [PHOTOGRAPHER, ("Wei Chen", "Order the gift", "2026-03-11"), CATALOGUE]


@pytest.mark.parametrize(
    "text",
    [
        "Wei Chen: send the catalogue by Friday\nPriya Nair: book the photographer",
        "Action items\nWei Chen: I'll send the catalogue\nPriya Nair: I'll book the hall",
        "09:00 Wei Chen: open the shop\n12:30 Priya Nair: cover the till\n17:00 Wei Chen: lock up",
        "09:00 Welcome\n09:15 Budget Review\n10:00 Close",
        "10:01:12 ERROR: connection lost\n10:01:13 INFO: retrying",
        "Monday 10:00\nI'll open the shop\nTuesday 11:00\nWe are closed",
        "Yesterday: I fixed the till\nToday: I'll order paper\nBlockers: none",
        "The call has moved:\n10:00 --> 11:00\nI'll tell the printer.",
        "王芳：周五前提交报价单\n陈伟：联系印刷厂",
    ],
)
def test_lists_timetables_and_logs_are_no_transcripts(text):
    assert find_transcript(text) is None


@pytest.mark.parametrize("layout", ["meet", "zoom captions", "teams vtt"])
def test_a_long_transcript_is_read_to_its_end(read, layout):
    talk = "The numbers were lower than we expected, mostly because of the weather. "
    spoken = [(("Priya Nair", "Wei Chen")[at % 2], 11 * at, talk) for at in range(300)]
    spoken[1] = ("Wei Chen", 11, talk * 60 + ENGLISH[1][2] + " " + talk * 60)
    spoken.append(("Priya Nair", 3301, "I'll book the photographer by Thursday."))
    passages = read("a.txt", saved(layout, spoken))

    assert " ".join(each.text for each in passages).count("weather") == 419
    assert [(owner, due) for owner, _, due in work_in(passages)] == [CATALOGUE[::2], PHOTOGRAPHER[::2]]


WORDS = st.lists(st.sampled_from(["They", "paper", "at 10:30", "预算。", "Friday.", "a: b", "x" * 900]), max_size=8)


@given(
    st.sampled_from(["zoom captions", "zoom chat", "otter", "tencent", "meet"]), st.lists(WORDS, min_size=2, max_size=6)
)
def test_every_word_stays_with_its_speaker(layout, said):
    spoken = [(f"Speaker {at}", 7 * at + 1, f"Well, I said {' '.join(words)}.") for at, words in enumerate(said)]
    found = turns(read_transcript(saved(layout, spoken)))

    assert all(len(words) <= MAX_PASSAGE for _, words in found)
    for name, _, words in spoken:
        heard = "".join(text for speaker, text in found if speaker == name)
        assert heard.replace(" ", "") == words.replace(" ", "")


PIECES = [
    "Ana",
    "Bo Li",
    "王芳",
    ":",
    "：",
    " ",
    "\t",
    "\n",
    "\n\n",
    "0:03",
    "10:01:12",
    "[",
    "]",
    "-->",
    "I'll",
    "um",
    "|",
]


@given(st.lists(st.sampled_from([*PIECES, "Transcript", "Action items", "From ", "WEBVTT", "…", "-"]), max_size=40))
def test_no_text_breaks_the_reader(parts):
    assert all(each.text.strip() and each.seconds >= 0 for each in read_transcript("".join(parts)) or ())
