"""Tells from the name of a Jira status or resolution that the work was closed without being done.

Jira translates its own names into the account's language, so a few more languages are known here than in chat.
"""

import re

_NOT_WANTED = re.compile(
    r"won.?t .*|will not .*|not (doing|needed|planned|required)|no longer .*|(cancell?ed|abandoned|dropped)\b.*"
    r"|discarded|withdrawn|.*(取消|放弃|放棄|作废|作廢).*|不(做|予|会|會|再|修|执行|執行|需|处理|處理).*"
    r"|abgebrochen|storniert|verworfen|wird nicht .*|annulée?|ne sera pas .*|cancelad[ao]|no se (hará|va a) .*"
    r"|não (será|vai) .*|キャンセル.*|.*しない|취소.*|отмен[её]н[ао]?|не будет .*"
)
_NOT_VALID = re.compile(
    r"duplicated?|(cannot|can.t) reproduce|declined|rejected|incomplete|invalid|obsolete|not a bug"
    r"|.*不.*|(重复|重複|无法|無法|无效|無效).*|已?拒[绝絕]"
    r"|duplikat|abgelehnt|doublon|rejetée?|duplicad[ao]|rechazad[ao]|rejeitad[ao]|却下|중복|дубликат|отклон[её]н[ао]?"
)


def means_not_wanted(name: str) -> bool:
    """Whether the name says only that the work will not be done, as "Won't Do" does and "Duplicate" does not."""
    return bool(_NOT_WANTED.fullmatch(_plain(name)))


def means_given_up(name: str) -> bool:
    return means_not_wanted(name) or bool(_NOT_VALID.fullmatch(_plain(name)))


def _plain(name: str) -> str:
    """In lower case, without emoji or brackets around it. Jira's names are short, so the rest is left unread."""
    return re.sub(r"^\W+|\W+$", "", name[:60].lower())
