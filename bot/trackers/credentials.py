"""Keeps a tracker's token off the open network, and out of whatever is made from a reply."""

from base64 import b64decode

import httpx

from config.settings import is_sent_in_clear
from domain.errors import TokenError

SHORTEST_SECRET = 8  # anything shorter would match ordinary words


def require_encryption(request: httpx.Request) -> None:
    if is_sent_in_clear(str(request.url)):
        raise TokenError(f"No token is sent to {request.url.host} over plain http. Give the tracker an https url.")


def without_credentials(reply: httpx.Response) -> httpx.Response:
    """The reply without the token that it was asked with. A proxy's error may repeat it, and errors reach chat."""
    scheme, _, credentials = reply.request.headers.get("Authorization", "").rpartition(" ")
    password = b64decode(credentials).partition(b":")[2] if scheme == "Basic" else b""
    content = reply.content
    for secret in (credentials.encode(), password):
        if len(secret) >= SHORTEST_SECRET:
            content = content.replace(secret, "…".encode())
    if content == reply.content:
        return reply
    headers = [(name, value) for name, value in reply.headers.items() if name != "content-encoding"]
    return httpx.Response(reply.status_code, headers=headers, content=content, request=reply.request)
