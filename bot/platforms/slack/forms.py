"""Reads the forms that Workflow Builder posts: a line on who filled one in, then each question with its answer.

The questions are the workflow's words and the answers a person's, so only the answers may raise work.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from agent.language.script import has_han, simplified
from agent.perception.documents.task_tables import columns_of
from bot.platforms.fields import Fields, as_fields
from bot.platforms.slack.tables import action_item

_MAX_QUESTION = 150
_USER = re.compile(r"<@([UW][A-Z0-9]+)(?:\|[^<>]*)?>")
_LEADING_EMOJI = re.compile(r"^(?::[a-z0-9_+-]+: ?)+(?=\*)")
_BOLD_QUESTION = re.compile(r"\*([^*]+)\*[ :：]*(.*)")
_PLAIN_QUESTION = re.compile(r"(\w[^:：?？<*]*)(?:[?？]$|(?::(?: |$)|：)(.*))")
_SUBMITTED = re.compile(
    r"(\b(from|by)|来自):? ?<@|>(['’]s| ?(has |just )?(submitted|requested|filled|says|wrote|的|提交|填写|发起))"
)
_GREETING = re.compile(r"\b(welcome|hi|hello|hey|reminder|congrat\w*)\b|欢迎|你好|提醒")
_GIVEN_TO = re.compile(r"(?:\b(?:for|to)|给|給) ?(<@[^<>]+>)")
_NO_ANSWER = re.compile(r"(?i)\W*(none|n/?a|no|nope|nothing|no answer|无|無|没有|沒有|暂无|暫無)?\W*")

# What a question asks for. The first that fits counts. Those with a capital are a stand-up's, and become its headings.
_TOPICS = {
    "submitter": r"(submitted|requested|reported|raised|posted) by|submitter|requester|requestor|reporter"
    r"|^(your )?name$|^from$|(提交|申请|填写|发起|汇报)人|^姓名$",
    "owner": r"assign|owner|responsible|^who(m| should| will| can| needs| is doing|.s doing)\b"
    r"|负责人|责任人|执行人|处理人|经办人|指派|谁",
    "due": r"\bdue\b|deadline|(needed|need it|need this|required) by|by when|^when\b"
    r"|(target|completion) date|date needed|截止|期限|(完成|交付)(日期|时间)|什么时候|何时",
    "Blockers": r"block|impediment|obstacle|in your way|stuck|风险|阻碍|阻塞|障碍|困难",
    "Yesterday": r"yesterday|\bdid you\b|have you (done|completed|finished)|last week"
    r"|since (the |our )?last|昨[天日]|上周",
    "Today": r"today|今[天日]",
    "Next": r"\bnext\b|working on|will you|\bplan(s|ned)?\b|下一步|接下来|计划",
    "aside": r"priority|urgen|\btype\b|category|\bkind\b|\bteam\b|department|\blink\b|\bwhy\b"
    r"|优先级|类型|类别|部门|原因",
    "task": r"task|request|action|to-?do|\bneeds?\b|summary|title|subject|任务|事项|需求|请求|待办|标题|需要",
    "details": r"descri|detail|issue|problem|^what\b|描述|内容|说明|问题",
}
_STAND_UP = ("Yesterday", "Today", "Next", "Blockers")


@dataclass(frozen=True, slots=True)
class Form:
    submitter: str | None  # a bare id
    markup: str


@dataclass(slots=True)
class _Field:
    question: str
    lines: list[str] = field(default_factory=list)

    @property
    def answer(self) -> str:
        text = "\n".join(self.lines).strip()
        return "" if len(text) < _MAX_QUESTION and _NO_ANSWER.fullmatch(text) else text

    @property
    def topic(self) -> str:
        words = simplified(self.question).lower()
        return next((topic for topic, pattern in _TOPICS.items() if re.search(pattern, words)), "")


def is_from_workflow(message: Fields, user: Fields) -> bool:
    bots = (user, as_fields(message.get("bot_profile")))
    return bool(message.get("workflow_id")) or any(bot.get("is_workflow_bot") for bot in bots)


def read_form(markup: str) -> Form | None:
    """The form in a workflow's post. None for what else workflows post, such as reminders and welcomes."""
    opening, fields = _split(markup)
    answered = [each for each in fields if each.answer]
    answers = {each.topic: each.answer for each in reversed(answered)}
    submitter, owner = _submitter_and_owner(opening, answers, len(fields))
    task = "task" if "task" in answers else "details"
    is_request = owner or (submitter and answers.keys().isdisjoint(_STAND_UP) and answers.keys() & {"task", "due"})
    if task in answers and is_request:
        used = {answers.get(topic) for topic in (task, "owner", "due", "submitter")}
        others = [each for each in answered if each.answer not in used]
        return Form(submitter, _request(answers[task], owner, answers.get("due", ""), others))
    if not submitter:
        return None
    if not fields:
        return Form(submitter, re.split("[:：] ?|\n", _USER.split(opening, maxsplit=1)[-1], maxsplit=1)[-1])
    sections = (f"{_heading(each)}\n{each.answer}" for each in answered if each.topic != "submitter")
    return Form(submitter, "\n".join(sections))


def _submitter_and_owner(opening: str, answers: Mapping[str, str], questions: int) -> tuple[str | None, str]:
    """The bare id of whoever filled the form in, and the markup for whoever is to do the work."""
    given_to = _GIVEN_TO.search(opening) if answers.keys().isdisjoint(_STAND_UP) else None
    others = opening.replace(given_to[0], "") if given_to else opening
    words = simplified(opening).lower()
    is_submission = _SUBMITTED.search(words) or (questions > 1 and not _GREETING.search(words))
    submitter = _USER.search(answers.get("submitter", "")) or (_USER.search(others) if is_submission else None)
    return submitter[1] if submitter else None, answers.get("owner") or (given_to[1] if given_to else "")


def _split(markup: str) -> tuple[str, list[_Field]]:
    """The opening words and the fields. Questions are bold, unless the workflow's author made none of them so."""
    lines = [_LEADING_EMOJI.sub("", line.rstrip()) for line in markup.split("\n")]
    pattern = _BOLD_QUESTION if any(map(_BOLD_QUESTION.match, lines[1:])) else _PLAIN_QUESTION
    fields = [_Field("")]
    for number, line in enumerate(lines):
        found = pattern.match(line)
        new = _Field(found[1].strip(" :："), [found[2] or ""]) if found and len(found[1]) <= _MAX_QUESTION else None
        is_title = number == 0 and new and _USER.search(line) and new.topic not in ("submitter", "owner")
        if new and not is_title and "<@" not in new.question:
            fields.append(new)
        else:
            fields[-1].lines.append(line)
    opening, *fields = fields
    if fields and not opening.answer and fields[0].topic in ("", "task") and _USER.search(fields[0].answer):
        opening = fields.pop(0)  # a bold title, with the name under it
    return opening.answer, fields


def _request(task: str, owner: str, due: str, others: list[_Field]) -> str:
    """The request as an action item. Its other answers are quoted, so that they explain it and raise nothing more."""
    title, *more = task.split("\n")
    columns = columns_of(("task", "owner", "due"))
    item = columns and action_item(columns, (title, owner or "-", due))
    details = [*more, *(f"{each.question}: {' '.join(each.answer.split())}" for each in others)]
    return "\n".join([item or title, *(f"&gt; {line}" for line in details if line)])


def _heading(asked: _Field) -> str:
    """A stand-up's question as its usual heading. Any other is quoted, or it would be read as a request."""
    if asked.topic not in _STAND_UP:
        return f"&gt; {asked.question}"
    found = re.search(_TOPICS[asked.topic], simplified(asked.question))
    return f"{asked.question[slice(*found.span())]}：" if found and has_han(found[0]) else f"{asked.topic}:"
