"""Works out a Jira site's addresses from the `url` setting."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from domain.errors import InputError

EXAMPLE = "https://acme.atlassian.net"
_GATEWAY = "https://api.atlassian.com"


@dataclass(frozen=True, slots=True)
class Site:
    address: str  # without the API's path
    gateway: str | None = None  # where to try a token that the site refuses, since one with scopes works only there

    @classmethod
    def at(cls, url: str | None) -> "Site":
        """`url` may end in the API's path. On Atlassian's own domains it may be that of any page of the site."""
        if not url:
            raise InputError(f'Jira needs the address of your site: add url = "{EXAMPLE}" to [team.tracker].')
        if (host := urlsplit(url).hostname or "").endswith((".atlassian.net", ".jira.com")):
            return cls(f"https://{host}", _GATEWAY)
        return cls(re.sub(r"/rest/api/\w+$", "", url.rstrip("/")))

    @property
    def is_gateway(self) -> bool:
        """Whether the address serves only the API, so that issues cannot be opened under it."""
        return "/ex/jira/" in self.address
