from itertools import cycle

import pytest

from tests.support.slack.posts import ANA, TOM, WEI, said, share

PROMISE = said(TOM, "I'll print the badges by Thursday.", 2)
REQUEST = said(ANA, f"<@{TOM}> can you print the badges by Thursday?", 2)
DONE = said(TOM, "Printed the badges, done.", 4)
REMARKS = ["", "For reference:", "Found it, from two weeks ago", "We spoke of this on Friday", "See you tomorrow, fyi"]


def badges(status, due=5):
    return [("Print the badges", "Tom Becker", due, status)]


@pytest.mark.parametrize(("first", "remark"), list(zip(cycle([PROMISE, REQUEST]), REMARKS)))
def test_an_open_deadline_does_not_move(digest, first, remark):
    assert digest(first, share(first, remark), said(TOM, "ok", 16, 11)) == badges("open")


@pytest.mark.parametrize("first", [PROMISE, REQUEST])
def test_finished_work_does_not_return_in_a_later_digest(digest, first):
    digest(first, DONE)
    assert digest(share(first, "For reference"), said(TOM, "ok", 16, 11)) == badges("done")


def test_finished_work_does_not_return_when_shared_months_later(digest):
    digest(REQUEST, DONE)
    in_june = [{**share(REQUEST, "Remember this?"), "ts": "1781000000.000100"}, said(TOM, "ok", ts="1781000060.000100")]
    assert digest(*in_june) == badges("done")


def test_finished_work_does_not_return_when_shared_in_another_channel(digest):
    assert digest(PROMISE, DONE, design=[share(PROMISE, day=5)]) == badges("done")


def test_words_beside_a_link_are_about_the_linked_work(digest):
    other = said(TOM, "I'll book the venue by March 20.", 3)
    assert digest(PROMISE, other, share(PROMISE, "Done", 4, by=TOM)) == [
        *badges("done"),
        ("Book the venue", "Tom Becker", 20, "open"),
    ]


def test_a_recent_message_from_elsewhere_is_read_once_and_as_of_its_own_day(digest):
    promise = said(TOM, "I'll print the badges tomorrow.", 2)
    assert digest(share(promise, day=3, channel="CELSEWHERE")) == badges("open", 3)
    assert digest(DONE, share(promise, day=5, by=WEI, channel="CELSEWHERE")) == badges("done", 3)


def test_an_old_message_from_elsewhere_is_read_only_if_its_day_is_still_to_come(digest):
    assert digest(share(PROMISE, channel="CELSEWHERE")) == []
    later = said(TOM, "I'll print the badges by March 27.", 3)
    assert digest(share(later, day=17, channel="CELSEWHERE")) == badges("open", 27)
