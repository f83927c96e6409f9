import re

import pytest

from tests.support.ledgers import fill


@pytest.mark.both_databases
def test_only_its_owner_can_read_the_report_and_it_needs_no_other_file(team, report):
    fill(team, 5)
    report().chmod(0o644)
    page = report()
    assert page.stat().st_mode & 0o777 == 0o600
    assert "Send the budget for finance 1" in page.read_text()
    assert not re.search(r"src=|<link|url\(|@import", page.read_text())


def test_a_slip_in_the_output_does_not_replace_the_database(team, weekloop):
    fill(team, 5)
    ran = weekloop("report", "--output", "test.db")
    assert (ran.status, len(team.ledger())) == (2, 5)
    assert "ends in .html" in ran.err


def test_a_missing_folder_is_named(weekloop):
    ran = weekloop("report", "--output", "nowhere/report.html")
    assert ran.status == 2
    assert "Cannot write nowhere/report.html" in ran.err
