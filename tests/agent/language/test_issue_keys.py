from dataclasses import replace

import pytest

from agent.language.issue_keys import find_issues, issue_named, read_issue
from domain.trackers import TrackerSettings

LINEAR, GITHUB = TrackerSettings("linear", "ENG"), TrackerSettings("github", "acme/launch")
JIRA = TrackerSettings("jira", "ENG", "https://acme.atlassian.net")
ENTERPRISE = replace(GITHUB, url="https://git.acme.example/api/v3")


@pytest.mark.parametrize(
    ("tracker", "text", "key"),
    [
        (LINEAR, "fix eng-431.", "ENG-431"),
        (LINEAR, "修复ＥＮＧ－４３１的问题", "ENG-431"),
        (LINEAR, "(https://linear.app/acme/issue/ENG-431/eng-7-again)", "ENG-431"),
        (LINEAR, "UTF-8, T-12, OPS-4, RE-ENG-4, ENG-4b, ENG-2026-03, ENG-1.5 and #26", None),
        (LINEAR, "https://example.com/issue/ENG-431 https://linear.app.example.com/a/issue/ENG-4", None),
        (TrackerSettings("linear", "T"), "close T-12", None),
        (JIRA, "https://acme.atlassian.net/browse/ENG-431?focusedCommentId=1", "ENG-431"),
        (JIRA, "https://acme.atlassian.net/jira/software/projects/ENG/boards/1?selectedIssue=ENG-431", "ENG-431"),
        (JIRA, "https://other.atlassian.net/browse/ENG-431", None),
        (GITHUB, "I'll take #26", "acme/launch#26"),
        (GITHUB, "the crash (GH-26)", "acme/launch#26"),
        (GITHUB, "Acme/Launch#26", "acme/launch#26"),
        (GITHUB, "我来修 #26", "acme/launch#26"),
        (GITHUB, "https://github.com/acme/launch/issues/26#issuecomment-9", "acme/launch#26"),
        (
            GITHUB,
            "it's #1 priority for our #2 customer. Pay invoice #26, review #27, fix PR #28, take #3 on the list",
            None,
        ),
        (GITHUB, "fix acme/site#26, other/acme/launch#3, #4 in acme/site, #5 in the docs repo, #12ab34", None),
        (GITHUB, "https://github.com/acme/launch/pull/26 https://github.com/acme/launch2/issues/26", None),
        (ENTERPRISE, "https://git.acme.example/acme/launch/issues/26", "acme/launch#26"),
        (ENTERPRISE, "https://github.com/acme/launch/issues/26", None),
    ],
)
def test_only_an_issue_of_the_teams_own_project_is_found(tracker, text, key):
    assert [mention.key for mention in find_issues(text, tracker)] == ([key] if key else [])


@pytest.mark.parametrize("tracker", [GITHUB, ENTERPRISE, JIRA])
def test_the_address_worked_out_for_a_key_reads_back(tracker):
    key = read_issue("26", tracker)
    assert read_issue(issue_named(key, tracker).url, tracker) == key
