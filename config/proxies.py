"""Explains trouble with the proxy that the environment names. Its address may hold a password, so it is never shown."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import getproxies

SCHEMES = ("http", "https", "socks5", "socks5h")


@contextmanager
def explaining_bad_proxy(error: Callable[[str], Exception]) -> Iterator[None]:
    """Wraps the making of an HTTP client, which fails on a proxy that it cannot use, and raises `error` instead."""
    try:
        yield
    except Exception:
        if bad := next((variable for variable, address in _proxies().items() if not _is_usable(address)), None):
            raise error(
                f"The proxy in {bad} cannot be used. Write it as http://HOST:PORT or socks5://HOST:PORT, or unset it."
            ) from None
        raise


def proxy_advice() -> str:
    """A sentence to follow "cannot be reached", with its leading space. Empty when no proxy is set."""
    variables = " and ".join(_proxies())
    return f" Check the proxy in {variables} too, or list the server in NO_PROXY." if variables else ""


def _proxies() -> dict[str, str]:
    found = getproxies()
    return {f"{kind.upper()}_PROXY": found[kind] for kind in ("all", "https", "http") if found.get(kind)}


def _is_usable(address: str) -> bool:
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        return parts.scheme in SCHEMES and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
