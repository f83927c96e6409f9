import re
from pathlib import Path

import pytest

from config.catalogue import Catalogue
from tests.support.terminal import typed_into

OWNERS = {
    "en": ["Priya Nair", "Tom Becker", "Wei Chen", "Ana Ruiz", "Wei Chen", "Tom Becker", "Priya Nair, Wei Chen"],
    "zh-Hans": ["王静", "李明", "陈伟", "林安", "陈伟", "李明", "王静、陈伟"],
    "zh-Hant": ["王靜", "李明", "陳偉", "林安", "陳偉", "李明", "王靜、陳偉"],
}


@pytest.mark.parametrize("language", OWNERS)
@pytest.mark.new_database
def test_in_the_second_week_one_is_done_one_moves_and_one_is_carried(weekloop, language):
    say, ran = Catalogue(language), weekloop("demo", "--language", language)
    second_week, _, table = ran.out.partition(say("demo_week", n=2))[2].partition(say("demo_ledger"))

    assert ran.status == 0
    for section, todo in {"done": "T-1", "changed": "T-2", "carried": "T-3"}.items():
        assert f"{say(f'section_{section}')} (1)\n{todo} " in second_week
    assert " → " in second_week
    lead_view, _, recap = second_week.partition(say("demo_team"))[2].partition(say("demo_recap"))
    assert say("team_slipped", n=1) in lead_view
    assert say("recap_section", title=say("recap_done"), n=1) in recap
    assert say("source_image", chat="#").strip("# ").removesuffix(" in") in second_week
    rows = [re.split(r"\s{3,}", row.strip()) for row in table.splitlines() if row.startswith("T-")]
    assert [row[2] for row in rows[:-1]] == OWNERS[language]
    waiting, ticked = OWNERS[language][:2]
    assert {waiting, ticked} <= set(re.split("of |, |[：、]", rows[-1][2]))
    assert say("owners_progress", done=1, total=2, names=waiting) in second_week
    assert [row[-1] for row in rows] == [say("status_done"), *[say("status_open")] * 7]
    assert all(detail in table for detail in ("15:00", say("urgent"), say("every_weekday", days=say.weekday(4))))
    assert list(Path().iterdir()) == []


def test_at_a_terminal_the_demo_waits_for_the_reviewer():
    table = typed_into(["demo"], ["", "d 3", "a", "", "a"]).partition("The list after two weeks")[2]
    assert re.findall(r"T-\d", table) == ["T-1", "T-2", "T-4", "T-5", "T-6", "T-7", "T-8"]
