"""Unrelated messages that follow each other within seconds, as when a team starts its day."""

from datetime import timedelta

from tests.agent.extractors.builtin.chat import brief, events, extract

GREETINGS = ("ana: morning all", "bo: morning", "priya: hi", "ana: busy week ahead")


def found_quickly(*lines):
    said = events(*GREETINGS, *lines, gap=timedelta(seconds=30))
    return [brief(change.after) for change in extract(said).changes]


def test_a_promise_does_not_borrow_the_subject_of_the_one_before():
    assert found_quickly(
        "ana: two people reported an Android crash on login this morning",
        "bo: ugh. I'll fix the Android crash by tomorrow",
        "priya: I'll make the homepage banner by Friday",
    ) == [("Fix the Android crash", "bo", "Tue 03"), ("Make the homepage banner", "priya", "Fri 06")]


def test_a_pronoun_with_a_subject_in_its_own_message_takes_over_nothing():
    budget, redirect = found_quickly(
        "ana: Priya, can you send the launch budget to finance by Wednesday?",
        "priya: yep, will do",
        "bo: signup redirect is broken again on Safari. I'll fix it by Thursday",
    )
    assert budget == ("Send the launch budget to finance", "priya", "Wed 04")
    assert redirect == ("Fix signup redirect", "bo", "Thu 05")


def test_the_days_of_an_absence_move_no_deadline():
    assert found_quickly(
        "ana: Bo, can you write the release checklist by Thursday?",
        "bo: sure",
        "priya: heads up, I'm off from Thursday, back next Tuesday",
    ) == [("Write the release checklist", "bo", "Thu 05")]
