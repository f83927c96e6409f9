"""Invented, well-formed inputs, from which the fuzzer makes its own."""

import json

from tests.agent.perception.documents import meetings
from tests.fuzz.growth import Repetition
from tests.support import exports
from tests.support.model.weeks import answer, entry
from tests.support.paths import ROOT
from tests.support.slack import posts


def _lines(path):
    return [line for line in (ROOT / path).read_text().splitlines() if line and not line.startswith("#")]


def _as_json(*values):
    return [json.dumps(value, ensure_ascii=False) for value in values]


DEADLINES = [
    *("by Friday 3pm", "end of next month", "in 3 working days", "on March 12th, 2026", "2026-03-12 15:00 CET"),
    *("two weeks before the 31st", "12/3", "every other Monday at 9:30 until June", "by Q2", "week 14", "by Easter"),
    *("the last Friday of the month", "between 2 and 4 April", "the past 3 weeks", "I'm off from Monday to the 20th"),
    *("下周三下午三点前", "月底", "3月12号之前", "十天内", "春节后两天", "每两周的周五", "最近三个月", "我请假3天"),
]
PROMISES = [
    "I'll fix a b",
    "I'll send the report to Tom by Friday, it's urgent",
    "@Wei Chen can you review https://example.com/acme/launch/pull/12 (the login fix) tomorrow?",
    "Tom and Wei, please each sign the form every Monday at 9. Note: use the new one",
    "Yesterday: fixed ENG-431\nToday:\n- update the docs\n  - API page\nBlockers: waiting on legal",
    "TODO: 1. book the room 2) order `lunch` > quoted\n```\ncode\n```",
    "我周五前把产品目录发给印刷厂，王芳你来订一下场地吧",
    "今日：修复登录问题（紧急）；卡在法务那边",
]
CHATS = [
    "\f".join(message.partition(": ")[2].replace("\\n", "\n") for message in line.partition(" => ")[0].split(" | "))
    for line in _lines("pipelines/evaluation/cases/drills.txt")
]
COMMANDS = [line.partition(" | ")[0] for line in _lines("tests/commands/mentions.txt")]
ACTS = [act for line in _lines("tests/commands/acts.txt") for act in line.partition(" :: ")[2].split(" | ")]
QUESTIONS = [
    question.strip('"')
    for line in _lines("tests/agent/perception/questions/requests.toml")
    if " | " in line
    for question in line.split(" | ")
]
CORRECTIONS = [
    "T-1 is Tom's, due Friday",
    "drop 2 and 3",
    "1: rename to Send the budget",
    "2 给王芳，下周三",
    "删掉1-3",
]
FACTS = ["remember that Pri is Priya Nair", "Tom looks after billing", "never track lunch orders", "以后回答简短一点"]
SECRETS = [
    "the password is hunter2!, and PGPASSWORD='abc 123' psql",
    "curl -H 'Authorization: Bearer abc.def.ghi' https://ana:pw@example.com/?token=abc123&x=1",
    "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----",
    '{"api_key": "sk-invented0000000000000000"} card 4111 1111 1111 1111',
    "密码是 abc123，验证码：123456",
]
TRANSCRIPTS = [
    *(meetings.saved(layout, turns) for layout in meetings.LAYOUTS for turns in (meetings.ENGLISH, meetings.CHINESE)),
    "WEBVTT\n\n1\n00:04.000 --> 00:06.000\n<v Priya Nair>I&#39;ll book it.</v>\n\n00:07.000 --> 00:09.000\nTom: Good",
]
MINUTES = [
    "# Minutes, 9 March 2026\nPresent: Priya Nair (PN), Tom Becker\n\n1. Budget\nPN to send it by Friday.\n\n"
    "## Action items\n- [ ] **Tom**: book the [room](https://example.com) (due 12/3)\n- [x] ACTION: PN - call Wei",
    "| Task | Owner | Due | Status |\n|---|---|---|---|\n| Book Tom&#39;s room | Tom | 2026-03-12 | open |",
    'Issue key,Summary,Assignee,Status,Due date\nENG-1,"Fix login, again",Tom Becker,To Do,12/Mar/26 9:00 AM',
    "会议纪要\n时间：2026年3月9日\n参会人：王芳、陈伟\n一、待办事项\n1、陈伟：周五前发目录（负责人：陈伟）",
]
SLACK_MARKUP = [
    "<@UANA0001> see <https://example.com|the *plan*> in <#C1|launch> &amp; <!here> :+1::skin-tone-2: ~no~",
    "<!date^1773057600^{date_short}|9 March> <mailto:a@example.com|a> <!subteam^S1|@ops>\n&gt; quoted",
    "*Stand-up* submission from <@UTOM0001>\n*What will you do today?*\nBook the room\n*Blockers*\nNone",
    "I'll do it.\n\nOn Mon, 9 Mar 2026, Ana <ana@example.com> wrote:\n> Can you?\n-- \nTom",
    "---------- Forwarded message ---------\nFrom: Tom <tom@example.com>\nDate: Monday\nSubject: Plan\n\nI'll send it",
]
CANVASES = [
    posts.canvas("<h2>Action items</h2>", posts.canvas_list("Book it", ["Call"], ticked=["Book it"])).decode(),
    posts.canvas("<![CDATA[a]]><!-- b --><table><tr><td>Tom&#39;s</td><td>@UTOM0001 [1:05]</td></tr></table>").decode(),
]
SLACK_DAYS = _as_json(
    [posts.said(posts.ANA, "I'll do it", thread_ts=posts.ts(8), edited={"ts": posts.ts(10)})],
    [posts.said(posts.ANA, "ok", reactions=[{"name": "+1", "users": [posts.TOM], "count": 1}])],
    [posts.said(posts.ANA, "", blocks=[{"type": "rich_text", "elements": [posts.section("Ask ", posts.TOM)]}])],
    [posts.said(posts.ANA, "", **posts.table(["Task", "Owner", "Days"], ["Book it", posts.TOM, 3]))],
    [posts.said(posts.ANA, "", files=[{"id": "F1", "name": "a.m4a", "mimetype": "audio/mp4", "size": 9}])],
    [posts.share(posts.said(posts.TOM, "I'll do it")), posts.form(SLACK_MARKUP[2]), posts.mail(SLACK_MARKUP[3])],
)
TELEGRAM_CHATS = _as_json(
    *map(
        exports.telegram_chat,
        (
            exports.telegram_message(1, ["Ask ", {"type": "mention_name", "text": "Wei", "user_id": 4}]),
            exports.telegram_message(2, reply_to_message_id=1, edited_unixtime="1773057700", forwarded_from="Tom"),
            exports.telegram_message(3, "", file="voice/a.ogg", media_type="voice_message", file_size=9),
            exports.telegram_message(4, reactions=[{"emoji": "👍", "count": 1, "recent": [{"from_id": "user2"}]}]),
            exports.telegram_message(5, rich_message={"blocks": [{"type": "paragraph", "text": "I'll do it"}]}),
            exports.telegram_checklist(6, "Launch", "Book the room", "Call Tom"),
            exports.telegram_service(7, (1, "Priya Nair"), "topic_created", title="Launch"),
        ),
    )
)
ISSUES = [
    "I'll take ENG-431 and #12, see acme/launch#13",
    "fixes https://github.com/acme/launch/issues/12 and https://linear.app/acme/issue/ENG-4/fix-login",
    "Fix *login* for @ana [a](b) `c` &amp; \\_d\n\nDue: 2026-03-12\n<!-- weekloop:owner Tom -->",
]
WEEK_REPLIES = _as_json(
    answer(entry(quote="I'll send the budget", owner="Priya", due_words="by Friday", due_message=1, date="2026-03-13")),
    answer(entry(id="T-1", status="blocked", blocker="legal", done_by=["Tom"]), loose=[2], same=[["T-1", "N-1"]]),
    answer(entry(details=[{"kind": "repeats", "words": "every Monday"}, {"kind": "time", "words": "3pm"}])),
    answer(notes=[{"kind": "decision", "text": "We ship on Monday", "messages": [2]}]),
)
_STEP = {"id": 1, "object": "Late todos", "tool": "find_todos", "expects": "A list", "done_when": "It is read"}
PLANNER_REPLIES = _as_json(
    {"steps": [{**_STEP, "calls": [{"status": "overdue"}]}, {**_STEP, "id": 2, "after": [1]}]},
    {"decision": "keep", "why": "It holds", "calls": {"2": [{"words": "budget"}]}, "answer": "None is late."},
)
TOOL_CALLS = _as_json(
    {"words": "budget", "owner": "me", "status": "open", "since": "2026-03-09"},
    {"action": "move", "todos": ["T-1"], "due": "Friday"},
)
ANSWERS = [
    '<think>Hm</think>\n```json\n{"todos": [{"title": "a \\"b\\""},]}\n```',
    'Tom has 3 todos, 50% late since Friday 6 March at 3pm [T-1]. He said "the budget is late" [S1] www.example.com',
    "王芳有三件事，3月12日下午3点到期 [T-1]，她说“预算晚了”。",
]

# Texts that once took more than linear time.
SLOW_CHAT = [
    Repetition("I'll fix a", "-", "b"),
    Repetition("I'll send the report ", "-", " to Ben"),
    Repetition("", "sent the budget, ", ""),
    Repetition("", "Tom to fix login and ", ""),
    Repetition("I'll get", "#，", " on it today"),
    Repetition("名片先不用印了，公", "司要改地址", ""),
]
