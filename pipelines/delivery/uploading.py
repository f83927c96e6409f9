"""Makes a delivery's file and uploads it. The file quotes every chat, so it is never stored and goes to one place."""

import structlog

from domain.deliveries import Delivery
from domain.errors import MissingScopeError, RefusedError, StorageError, UnreachableError
from domain.files import File, FileKind
from domain.platforms import Platform
from pipelines.core.app import App, TeamTransaction

log = structlog.get_logger()


def upload(app: App, platform: Platform, delivery: Delivery, kind: FileKind) -> str:
    """Send the file and return its id on the platform. Raises PlatformError, as a post does."""
    try:
        with app.transaction(delivery.team or "", write=False) as tx:
            if tx.resolve_chat(delivery.address.chat) != tx.team.review:  # the config has changed meanwhile
                raise RefusedError(tx.say("file_only_in_review"))
            file, say = _make_file(app, tx, kind), tx.say
    except StorageError as error:
        raise UnreachableError(str(error)) from None
    try:
        return platform.upload(delivery.address, delivery.card, delivery.key, file)
    except MissingScopeError as error:
        raise RefusedError(say("file_needs_scope", scope=error.scope)) from None


def _make_file(app: App, tx: TeamTransaction, kind: FileKind) -> File:
    try:
        return app.make_file(tx, kind)
    except (ValueError, LookupError, OSError):  # it must not hold up the digests that wait behind it
        log.exception("file_not_made", kind=kind.value)
        raise RefusedError(tx.say("file_not_made")) from None
