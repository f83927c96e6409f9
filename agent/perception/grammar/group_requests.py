"""Finds work that is asked of every member of a chat: "everyone, fill in the survey by Friday", 大家周五前交周报.

Most words to a whole chat are news, invitations or calls for a volunteer, so rules judge these, not the scorer.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from agent.language.tokens import WHO, Token, folded
from agent.perception.grammar.message import Message
from agent.perception.grammar.parties import may_be_the_doer
from domain.frames import FIRM_FOR_GROUP, Intent, WorkMention

_EVERY_MEMBER = (
    r"@?\bevery(?:one|body)\b(?: here| (?:on|in) (?:the|this) (?:team|channel|group))?|\b(?:each|all) of you\b"
    r"|@?(?:所有人|全员|全体(?:成员|人员|同事)?)|每个?人|每位(?:同事|同学|老师|成员)?|\ball(?=: | to\b)"
)
_THE_CHAT = r"@(?:channel|here|all)\b|\b(?:all|team|folks|guys)(?=[,:]| please\b| [-–—] )|\b(?:you all|y'all)\b"
_THE_CHAT_IN_CHINESE = r"大家|各位(?:同事|同学|老师|家长|伙伴)?"
_AUDIENCE = re.compile(f"{_EVERY_MEMBER}|{_THE_CHAT}|{_THE_CHAT_IN_CHINESE}", re.ASCII)
_OWN_PART = re.compile(
    r"\b(?:your|their|each|fill|submit|sign|vote|rsvp|read|review|complete|confirm|register|respond|reply|answer|log)\b"
    r"|各自|自己|个人|本人|填|(?<!成)交(?!流|给|接)|签|投票|报名|报一?下|报给|确认|阅读|看完|回复|登记|发给?我"
)
_OPTIONAL = re.compile(
    r"\b(?:feel free|maybe|perhaps|might|if|any(?:one|body)|some(?:one|body)|who(?:ever)?"
    r"|welcome|invited|enjoy|note that|be aware)\b"
    r"|可以|欢迎|有空|有兴趣|有问题|有需要|如果|如有|谁|哪位|(?<!所)有人|注意|觉得|辛苦了"
)
_ATTENDING = re.compile(
    r"(?:join|come|attend|meet|be|stay|arrive|wear|park|leave|work|keep|use|avoid|stop|expect|note|see|say)\b"
    r"|.{0,8}(?:参加|集合|开会|到场|出席|上班|下班|放假|休息|吃|聚)"
)
_TELLING_FORMS = frozenset({"will", "doing", "terse", "implied", "want", "get", "fuze", "yixia"})
_DOUBTS = frozenset({
    "unreal", "condition", "hearsay", "courtesy", "question", "floor", "absence", "personal object", "pointer",
})  # fmt: skip


def audiences_in(text: str) -> Iterator[Token]:
    """A token for each word to the whole chat that stands where the name of whoever is asked would."""
    for found in _AUDIENCE.finditer(text):
        if may_be_the_doer(text, found.start()) or (not found[0].isascii() and text[found.start() - 1] in "前内天"):
            yield Token(WHO, *found.span())


def as_group_request(message: Message, mention: WorkMention) -> WorkMention | None:
    """The mention if it asks something of each member, and marked as firm if it also says by when."""
    clause = message.clauses[mention.clause]
    is_order = mention.intent in (Intent.REQUEST, Intent.ASSIGN) and mention.form not in _TELLING_FORMS
    if not is_order or not mention.terms or not _DOUBTS.isdisjoint(mention.marks) or clause.find("<not>"):
        return None
    line = [each for each in (*message.before(mention.clause), clause) if each.line == clause.line]
    said = folded(" ".join(each.words() for each in line if each.sentence == clause.sentence))
    is_off_duty = any(not {"leisure", "signup"}.isdisjoint(each.cues) for each in line)
    if is_off_duty or _OPTIONAL.search(said) or _ATTENDING.match(folded(mention.action)):
        return None
    opening = folded(clause.text[max(0, clause.start - 300) : clause.stop + 20])
    has_own_part = _OWN_PART.search(folded(clause.words())) is not None
    is_for_each = has_own_part or (re.search(_EVERY_MEMBER, opening, re.ASCII) and "verb:work" in mention.marks)
    if mention.due and is_for_each:
        return replace(mention, by_each=True, marks=mention.marks | {FIRM_FOR_GROUP})
    is_asked_outright = "ambiguous" not in mention.marks or mention.form in ("order", "list")
    is_dated_work = "due" in mention.marks and "verb:work" in mention.marks and re.search(_THE_CHAT_IN_CHINESE, opening)
    return replace(mention, by_each=True) if (has_own_part and is_asked_outright) or is_dated_work else None
