"""Real Whisper on real containers."""

import re

import pytest
from rapidfuzz.distance import Levenshtein

from domain.media import Hints
from tests.support.voices import DEMO_NOTE, RATE, load, music, noise, save, silence, speech, spoken_ogg

MANDARIN = "data/speech/aishell-BAC009S0724W0121.wav"
HINTS = Hints(names=("Priya", "Marek"), terms=("Renew the Datadog contract", "续签机房合同"))


@pytest.fixture(scope="module")
def promise():
    return load(DEMO_NOTE)


def words(text):
    return re.findall(r"[\u3400-\u9fff]|[a-z']+", text.lower())


def is_the_promise(passage):
    return Levenshtein.distance(words(passage.text), words("I'll order the launch banners by Friday")) <= 1


def test_a_voice_note_is_one_clear_passage_by_its_sender(transcriber, promise, tmp_path):
    note = save(tmp_path / "note.ogg", promise, silence(2), promise)
    [passage] = transcriber.read(note, HINTS, voice_note=True)
    assert passage.text.count("by Friday") == 2
    assert passage.by_uploader
    assert passage.confidence > 0.75


def test_a_video_is_heard_whatever_its_name_and_is_not_pinned_on_the_uploader(transcriber, promise, tmp_path):
    clip = save(tmp_path / "clip.mp4", promise, layout="stereo", rate=44_100, video=True).rename("剪辑 #1: 100%.OGG")
    [passage] = transcriber.read(clip, Hints(), voice_note=False)
    assert is_the_promise(passage)
    assert not passage.by_uploader


def test_a_voice_note_with_two_voices_is_not_pinned_on_its_sender(transcriber, promise, tmp_path):
    note = save(tmp_path / "note.ogg", speech("Who is going to do that for us?"), silence(2), promise)
    passages = transcriber.read(note, Hints(), voice_note=True)
    assert is_the_promise(passages[-1])
    assert not any(passage.by_uploader for passage in passages)


def test_a_long_recording_is_timed_and_read_to_its_last_second(transcriber, promise, tmp_path):
    seconds = len(promise) / RATE
    # The second promise spans two blocks.
    parts = [promise, silence(118.5 - seconds), promise, silence(300 - 118.5 - seconds), promise]
    passages = transcriber.read(save(tmp_path / "meeting.wav", *parts), Hints(), voice_note=True)
    assert [passage.seconds for passage in passages] == pytest.approx([0, 118.5, 300], abs=1)
    assert all(is_the_promise(passage) and not passage.by_uploader for passage in passages)


def test_a_quiet_recording_is_heard(transcriber, promise, tmp_path):
    [passage] = transcriber.read(save(tmp_path / "far.wav", promise / 200), Hints(), voice_note=True)
    assert is_the_promise(passage)


@pytest.mark.parametrize("sound", [silence(20), music(20), noise(20, 0.1), silence(0.01)], ids=lambda _: "")
def test_silence_music_and_noise_give_no_text(transcriber, sound, tmp_path):
    assert transcriber.read(save(tmp_path / "note.ogg", sound), HINTS, voice_note=True) == []


def test_garbled_speech_is_doubtful_and_does_not_echo_the_hints(transcriber, promise, tmp_path):
    passages = transcriber.read(save(tmp_path / "backwards.ogg", promise[::-1]), HINTS, voice_note=True)
    assert all(passage.confidence < 0.75 for passage in passages)
    assert not re.search("priya|marek|datadog|机房", " ".join(passage.text for passage in passages).lower())


@pytest.mark.parametrize("name", ["Katelyn", "Kaitlin"])
def test_a_name_is_spelled_as_the_team_spells_it(transcriber, tmp_path, name):
    note = spoken_ogg(tmp_path / "note.ogg", "I will ask Caitlin to do it today.")
    [passage] = transcriber.read(note, Hints(names=("Marek", name)), voice_note=True)
    assert name in passage.text


def test_a_chinese_team_may_speak_english(transcriber):
    [passage] = transcriber.read(DEMO_NOTE, Hints("zh-Hans", ("王芳",), ("续签机房合同",)), voice_note=True)
    assert is_the_promise(passage)


@pytest.mark.parametrize(("language", "expected"), [("zh-Hans", "广州"), ("zh-Hant", "廣州"), ("en", "广州")])
def test_mandarin_comes_out_in_the_teams_script(transcriber, outside_data, language, expected):
    [passage] = transcriber.read(outside_data / MANDARIN, Hints(language), voice_note=True)
    assert expected in passage.text


def test_a_meeting_may_change_language(transcriber, outside_data, promise, tmp_path):
    meeting = save(tmp_path / "meeting.ogg", promise, silence(2), load(outside_data / MANDARIN), silence(2), promise)
    first, second, third = transcriber.read(meeting, Hints("zh-Hans"), voice_note=False)
    assert is_the_promise(first)
    assert "广州" in second.text
    assert is_the_promise(third)


@pytest.mark.parametrize("name", ["jfk.flac", "librispeech-1995-1837-0001.wav"])
def test_people_are_heard_clearly(transcriber, outside_data, name):
    folder = outside_data / "data/speech"
    said = dict(line.split("\t") for line in (folder / "transcripts.tsv").read_text().splitlines())[name]
    [passage] = transcriber.read(folder / name, HINTS, voice_note=True)
    assert Levenshtein.distance(words(passage.text), words(said)) <= 1
    assert passage.confidence > 0.75
    assert passage.by_uploader


def test_nothing_is_read_into_the_music_around_a_short_remark(transcriber, promise, tmp_path):
    clip = save(tmp_path / "clip.ogg", music(8), silence(1), promise, silence(1), music(12))
    [passage] = transcriber.read(clip, HINTS, voice_note=False)
    assert is_the_promise(passage)
    assert passage.seconds == pytest.approx(9, abs=1)
