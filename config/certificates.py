"""Says which certificate authorities are trusted for HTTPS and for Slack's socket."""

import ssl
from functools import cache

import certifi


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities, which may include a company's own, and certifi's.

    Neither is enough alone: httpx looks only at certifi's, and python.org's build for macOS finds none in the system.
    """
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
