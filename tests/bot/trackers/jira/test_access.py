import re
from dataclasses import replace

import pytest

from bot.trackers.jira.site import Site
from bot.trackers.jira.spec import JIRA
from domain.errors import InputError, RefusedError, ThrottledError, TokenError
from domain.trackers import Project
from tests.bot.trackers.jira.samples import a_minute_ago, new_issue
from tests.support.trackers.jira import GATEWAY_PATH
from tests.support.trackers.server import Reply


@pytest.mark.parametrize("ending", ["", "/", "/rest/api/3", "/rest/api/3/", "/rest/api/2"])
def test_the_address_may_end_in_the_apis_path(server, connect, ending):
    assert connect(Site.at(server.address + ending)).create(new_issue()).url == f"{server.address}/browse/ENG-1"


def test_any_page_of_a_hosted_site_gives_its_address_and_only_such_a_site_has_the_gateway():
    assert Site.at("https://acme.atlassian.net/browse/ENG-1") == Site(
        "https://acme.atlassian.net", "https://api.atlassian.com"
    )
    assert Site.at("https://atlassian.net.example.com/jira") == Site("https://atlassian.net.example.com/jira")


def test_a_missing_address_is_asked_for():
    with pytest.raises(InputError, match="add url = "):
        Site.at(None)


def test_a_token_with_scopes_is_used_at_the_gateway_and_issues_still_open_on_the_site(server, connect):
    server.token_has_scopes = True
    for site in Site(server.address, gateway=server.address), Site.at(server.address + GATEWAY_PATH):
        issue = connect(site).create(new_issue())
        assert issue.url == f"{server.address}/browse/{issue.key}"


def test_a_token_that_the_gateway_refuses_too_is_reported_without_being_shown(server, connect):
    server.token_expired = True
    with pytest.raises(TokenError, match="create a new one") as raised:
        connect(Site(server.address, gateway=server.address)).project()
    assert not re.search(JIRA.secret_pattern, str(raised.value))


def test_logs_can_mask_the_token_and_the_header_that_encodes_it(server, jira):
    jira.members()
    assert re.fullmatch(JIRA.secret_pattern, server.variables["JIRA_API_TOKEN"])
    assert re.sub(JIRA.secret_pattern, "*", server.requests[0].headers["Authorization"]) == "Basic *"


@pytest.mark.parametrize("reply", [Reply(302, headers={"Location": "/login.jsp"}), Reply(404), Reply(401), Reply(200)])
def test_data_center_is_named_as_unsupported(server, jira, reply):
    server.data_center_reply = reply
    with pytest.raises(RefusedError, match="does not support Jira Data Center"):
        jira.project()


@pytest.mark.parametrize("tells_failed_login", [True, False])
def test_an_expired_token_is_never_taken_for_a_quiet_project_or_a_deletion(server, jira, tells_failed_login):
    issue = jira.create(new_issue())
    server.token_expired, server.tells_failed_login = True, tells_failed_login
    for call in (
        lambda: jira.updates(None, a_minute_ago()),
        lambda: jira.recheck([issue.id]),
        lambda: jira.get(issue.id),
        lambda: jira.look_up(issue.key),
        lambda: jira.find_created("marker", a_minute_ago()),
        lambda: jira.create(new_issue()),
        lambda: jira.update(issue, replace(issue.fields, title="Other"), ["title"]),
        jira.members,
        jira.project,
        jira.projects,
    ):
        with pytest.raises(TokenError):
            call()


def test_losing_the_project_is_not_taken_for_the_deletion_of_its_issues(server, jira):
    issue = jira.create(new_issue())
    server.denied.add("BROWSE_PROJECTS")
    for call in lambda: jira.recheck([issue.id]), lambda: jira.get(issue.id):
        with pytest.raises(RefusedError, match="Browse Projects"):
            call()


def test_a_wrong_project_and_a_missing_permission_are_told_apart(server, connect):
    with pytest.raises(RefusedError, match="no project NOPE"):
        connect(project="nope").project()
    server.denied.add("CREATE_ISSUES")
    with pytest.raises(RefusedError, match="Create Issues"):
        connect().project()


def test_a_project_that_visitors_can_read_is_public(server, jira):
    assert jira.project() == Project("ENG", "Engineering", is_public=False)
    server.is_public = True
    assert jira.project().is_public


def test_lists_are_read_to_their_end_and_members_may_hide_their_address(server, jira):
    server.page_size = 1
    ana, tom = server.add_member("Ana Ruiz", "", "ana@example.com"), server.add_member("Tom Becker", "")
    server.users[server.add_member("Left Us", "").removeprefix("jira:")]["active"] = False
    assert [(member.account, member.email) for member in jira.members()] == [(ana, "ana@example.com"), (tom, "")]
    assert [project.key for project in jira.projects()] == ["ENG", "OPS"]
    assert jira.project().has_due_dates


def test_a_429_gives_its_pause(server, jira):
    server.fail_next("read", "throttled")
    with pytest.raises(ThrottledError) as raised:
        jira.members()
    assert raised.value.seconds == 60
