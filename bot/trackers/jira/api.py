"""Calls Jira Cloud as one account, at whichever address its token works."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import Any

from bot.trackers.http import TrackerHttp
from bot.trackers.jira.errors import error_in, token_error
from bot.trackers.jira.site import EXAMPLE, Site
from domain.errors import RefusedError, ThrottledError, TokenError, UnreachableError

Json = dict[str, Any]

_API = "/rest/api/3"
_ONLY_CLOUD = f"Weekloop does not support Jira Data Center or Jira Server. A Cloud site's address is like {EXAMPLE}."


class JiraApi:
    """The first call signs in. Paths are relative to the API's."""

    def __init__(self, site: Site, email: str, token: str) -> None:
        self.site = site
        self.postponed: ThrottledError | None = None  # a pause that its caller could not report: the next call does
        self._root = site.address
        credentials = b64encode(f"{email}:{token}".encode()).decode()
        self._http = TrackerHttp("Jira", "", {"Authorization": f"Basic {credentials}", "Accept": "application/json"})
        self._account_id = ""

    def get(self, path: str, **query: str | int) -> Any:
        self.account_id()
        return self._send("GET", path, writes=False, params=query)

    def query(self, path: str, body: Json) -> Any:
        """A POST that only reads."""
        self.account_id()
        return self._send("POST", path, writes=False, json=body)

    def write(self, method: str, path: str, body: Json) -> Any:
        self.account_id()
        return self._send(method, path, writes=True, json=body)

    def listed(self, path: str, name: str) -> Iterator[Json]:
        """The items under this name, from every page of a list that is paged by position."""
        start = 0
        while items := (page := self.get(path, startAt=start, maxResults=100)).get(name):
            yield from items
            start += len(items)
            if start >= page.get("total", 0):
                return

    def get_anonymously(self, path: str, **query: str) -> Json:
        """What somebody without an account is told. Empty if they are refused."""
        return self._send_without_token(f"{self.browser_address}{_API}{path}", query) or {}

    def account_id(self) -> str:
        if not self._account_id:
            self._sign_in()
        return self._account_id

    def check_token(self) -> None:
        """Call this before trusting an empty answer, which is also what an expired token gets."""
        self._account_id = self._send("GET", "/myself", writes=False).get("accountId", "")
        if not self._account_id:
            raise token_error()

    @cached_property
    def browser_address(self) -> str:
        return str(self.get("/serverInfo")["baseUrl"]) if self.site.is_gateway else self.site.address

    def close(self) -> None:
        self._http.close()

    def _sign_in(self) -> None:
        self._root = self.site.address
        try:
            self.check_token()
        except RefusedError as refusal:
            if not (isinstance(refusal, TokenError) and (root := self._root_for_scoped_token())):
                self._require_cloud(refusal)
                raise
            self._root = root
            self.check_token()

    def _root_for_scoped_token(self) -> str | None:
        tenant = self.site.gateway and self._send_without_token(f"{self.site.address}/_edge/tenant_info", {})
        return f"{self.site.gateway}/ex/jira/{tenant['cloudId']}" if tenant and "cloudId" in tenant else None

    def _require_cloud(self, refusal: RefusedError) -> None:
        """Data Center has no version 3 of the API, and answers it with a 404, its login page or a 401."""
        server = self._send_without_token(f"{self.site.address}{_API}/serverInfo", {})
        if server is None or server.get("deploymentType", "Cloud") != "Cloud":
            raise RefusedError(f"The tracker's `url` is not a Jira Cloud site. {_ONLY_CLOUD}") from None
        if not server and not self.site.gateway and not self.site.is_gateway:
            raise TokenError(f"{refusal} Or else the site is not Jira Cloud. {_ONLY_CLOUD}") from None

    def _send_without_token(self, address: str, query: dict[str, str]) -> Json | None:
        """The answer is empty if the request is not allowed, and None if no API is there."""
        with closing(TrackerHttp("Jira", "", {"Accept": "application/json"})) as http:
            reply = http.send("GET", address, writes=False, params=query)
            if isinstance(error := error_in(reply), ThrottledError):
                raise error
            if reply.status_code in (401, 403):
                return {}
            try:
                answer = None if error else http.json(reply, writes=False)
            except UnreachableError:
                return None
            return answer if isinstance(answer, dict) else None

    def _send(self, method: str, path: str, *, writes: bool, **options: Any) -> Any:
        if pause := self.postponed:
            self.postponed = None
            raise pause
        reply = self._http.send(method, f"{self._root}{_API}{path}", writes=writes, **options)
        if error := error_in(reply):
            raise error
        return None if reply.status_code == 204 else self._http.json(reply, writes=writes)
