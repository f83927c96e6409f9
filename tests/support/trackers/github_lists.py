"""How the local GitHub server filters, orders and pages a list."""

import hashlib
import json
from datetime import datetime
from urllib.parse import urlencode

from tests.support.trackers.server import Reply

MAX_OFFSET = 10_000


def error(status, message, **more):
    return Reply(status, {"message": message, "documentation_url": "about:blank", "status": str(status), **more})


def selected(items, query):
    """The defaults are open issues only, the newest created first."""
    since = datetime.fromisoformat(query.get("since", "2000-01-01T00:00:00Z"))
    items = [
        item
        for item in items
        if query.get("state", "open") in ("all", item.state)
        and query.get("creator", item.author.login) == item.author.login
        and item.updated_at >= since
    ]
    by_update = query.get("sort") == "updated"
    return sorted(
        items,
        key=lambda item: (item.updated_at, item.revision) if by_update else (item.created_at, item.id),
        reverse=query.get("direction", "desc") == "desc",
    )


def page_of(items, request, address, link_base):
    """One page, with a Link that carries a cursor. The cursor counts items, so edits between pages shift them."""
    query = request.query
    size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
    start = int(query["after"], 16) if "after" in query else (page - 1) * size
    if start >= MAX_OFFSET and "after" not in query:
        return error(422, "Pagination with the page parameter is not supported for large datasets.")
    body = [item.as_json(address) for item in items[start : start + size]]
    headers = {"ETag": f'W/"{hashlib.sha256(json.dumps(body).encode()).hexdigest()}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return Reply(304, None, headers)
    if start + size < len(items):
        following = urlencode(query | {"page": page + 1, "after": f"{start + size:x}"})
        headers["Link"] = f'<{link_base}?{following}>; rel="next"'
    return Reply(200, body, headers)
