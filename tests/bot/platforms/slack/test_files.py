import httpx
import pytest

from bot.platforms.slack.downloads import is_slack_host
from domain.errors import UnreachableError, UnreadableError
from domain.events import Attachment, Modality
from tests.support.slack.server import SlackServer


@pytest.fixture
def fetch(platform, tmp_path):
    def fetch(file, max_bytes=1000):
        attachment = Attachment(file["id"], Modality.FILE, mime=file["mimetype"], source=file["url_private"])
        platform.download(attachment, tmp_path / "file", max_bytes)
        return (tmp_path / "file").read_bytes()

    return fetch


def test_a_file_is_fetched_with_the_token(slack, fetch):
    assert fetch(slack.add_file("a.png", b"pixels", "image/png")) == b"pixels"
    assert fetch(slack.add_file("a.html", b"<html>Notes</html>", "text/html")) == b"<html>Notes</html>"


@pytest.mark.parametrize("mime", ["audio/mp4", "text/html"])
def test_a_sign_in_page_is_not_the_file(slack, fetch, tmp_path, mime):
    slack.workspace.scopes.remove("files:read")
    with pytest.raises(UnreadableError, match="files:read"):
        fetch(slack.add_file("a", b"content", mime))
    assert not (tmp_path / "file").exists()


def test_a_file_too_big_or_gone_is_unreadable_and_an_outage_is_not(slack, fetch):
    file = slack.add_file("a.png", b"x" * 1001, "image/png")
    with pytest.raises(UnreadableError, match="larger"):
        fetch(file)
    slack.workspace.files.clear()
    with pytest.raises(UnreadableError, match="gone"):
        fetch(file)
    slack.go_down()
    with pytest.raises(UnreachableError):
        fetch(file)


def test_the_token_goes_to_no_other_host_even_by_redirect(slack, fetch):
    with SlackServer() as elsewhere:
        outside = elsewhere.add_file("a.png", b"pixels", "image/png", public=True)
        with pytest.raises(UnreadableError, match="outside Slack"):
            fetch(outside)
        assert fetch(slack.add_file("a.png", b"", "image/png", redirect=outside["url_private"])) == b"pixels"
        assert [call.arguments["auth"] for call in elsewhere.calls] == [None]


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/a", True),
        ("http://files.slack.com/files-pri/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://files.slack.com@other.example/a", False),
    ],
)
def test_look_alike_hosts_are_not_slacks(url, trusted):
    assert is_slack_host(httpx.URL(url), httpx.URL("https://slack.com/api/")) is trusted
