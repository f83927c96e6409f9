"""Stand-ups and blocks, read against last week's todos. All names are invented."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.events import Modality
from domain.todos import Status, Todo
from tests.agent.extractors.builtin.chat import MONDAY, PEOPLE, events, extract

TITLES = {
    "bo": ["Send the budget to finance", "Write the migration guide", "Fix the login redirect"],
    "li": ["提交报销单", "写迁移文档", "修复登录问题"],
    "ana": ["Order the name badges"],
}
OWNED = [(owner, title) for owner, titles in TITLES.items() for title in titles]
TODOS = [Todo(title, "slack:C1", MONDAY, f"T-{n}", PEOPLE[owner].id) for n, (owner, title) in enumerate(OWNED, 1)]
BUDGET, GUIDE, LOGIN, EXPENSES, DOCUMENT, _, BADGES = (title for _, title in OWNED)


def news(*lines, todos=TODOS, **fields):
    """What changes, by title: "new", "done", "unblocked" or the reason for a block."""
    found = {}
    for change in extract([replace(event, **fields) for event in events(*lines)], todos=todos).changes:
        todo = change.after
        if todo.status is Status.DONE:
            found[todo.title] = "done"
        elif todo.blocked and change.altered:
            found[todo.title] = f"blocked: {todo.blocker}"
        elif change.altered:
            found[todo.title] = "new" if not change.before else "unblocked" if change.before.blocked else "changed"
    return found


def standup(yesterday="meetings", today="meetings", blockers="none", author="bo"):
    if author == "li":
        return f"li: 昨天：{yesterday}\n今天：{today}\n风险：{blockers}"
    return f"{author}: Yesterday: {yesterday}\nToday: {today}\nBlockers: {blockers}"


@pytest.mark.parametrize(
    "layout",
    [
        "Yesterday: {}\nToday: {}\nBlockers: {}",
        "Yesterday\n- {}\n\nToday\n- {}\n\nBlockers\n- {}",
        "Morning all!\n*Yesterday:*\n• {}\n*Today:*\n• {}\n*Blockers:*\n• {}\n\nHave a good day",
        "**Yesterday** {}\n**Today** {}\n**Blockers** {}",
        "✅ Yesterday: {}\n🎯 Today: {}\n🚧 Blockers: {}",
        ":white_check_mark: Done\n{}\n:dart: Doing\n{}\n:no_entry: Blocked\n{}",
        "Friday: {}\nToday: {}\nBlockers: {}",
        "Y: {}\nT: {}\nB: {}",
        "Y: {} T: {} B: {}",
        "Yesterday - {}\nToday - {}\nRisks/blockers - {}",
        "Stand-up 2 March. Yesterday: {}. Today: {}. Blockers: {}.",
        "yesterday: {} | today: {} | blockers: {}",
        "1. Yesterday (Fri): {}\n2. Today's plan: {}\n3. Impediments: {}",
        "• Yesterday\n    ◦ {}\n• Today\n    ◦ {}\n• Blockers\n    ◦ {}",
        "## Done\r\n{}\r\n## Next\r\n{}\r\n## Blockers\r\n{}",
        "What did you do yesterday?\n{}\nWhat will you do today?\n{}\nIs anything blocking your progress?\n{}",
        "*What did you get done?*\n{}\n*What is next?*\n{}\n*Any blockers?*\n{}\n*How do you feel?*\nFresh coffee",
        "Today: {}\nTomorrow: {}\nBlockers: {}",
    ],
)
def test_a_standup_is_read_in_any_layout(layout):
    text = layout.format("sent the budget", "book the summer venue", "migration guide is blocked on the API keys")
    assert news(f"bo: {text}") == {BUDGET: "done", "Book the summer venue": "new", GUIDE: "blocked: the API keys"}


@pytest.mark.parametrize(
    "layout",
    [
        "昨天：{}\n今天：{}\n风险：{}",
        "【昨日完成】\n1. {}\n【今日计划】\n1. {}\n【风险/阻塞】\n1. {}",
        "昨天：{}；今天：{}；风险：{}",
        "一、昨日工作\n{}\n二、今日安排\n{}\n三、遇到的问题\n{}",
        "✅ 已完成：{}\n📌 進行中：{}\n⚠️ 風險：{}",
        "今日工作：{}\n明日计划：{}\n需要协助：{}",
        "昨天做了什么？\n{}\n今天要做什么？\n{}\n有什么阻碍？\n{}",
        "昨天{}，今天{}，风险：{}",
    ],
)
def test_a_chinese_standup_is_read_in_any_layout(layout):
    text = layout.format("提交了报销单", "预订年会场地", "迁移文档卡在接口权限")
    assert news(f"li: {text}") == {EXPENSES: "done", "预订年会场地": "new", DOCUMENT: "blocked: 接口权限"}


def test_a_standup_may_be_running_text():
    text = "bo: Yesterday I sent the budget. Today I'm booking the summer venue. No blockers."
    assert news(text) == {BUDGET: "done", "Book the summer venue": "new"}
    text = "bo: Yesterday I worked on the guide and today I'll continue with it. Blockers: no screenshots yet"
    assert news(text) == {GUIDE: "blocked: no screenshots yet"}


@pytest.mark.parametrize(
    ("line", "closed"),
    [
        ("finished the migration guide", [GUIDE]),
        ("emailed the budget", [BUDGET]),
        ("migration guide ✅", [GUIDE]),
        ("sent the budget and fixed the login redirect", [BUDGET, LOGIN]),
        ("sent the budget, worked on the migration guide", [BUDGET]),
        ("worked on the budget, the migration guide", []),
        *((line, []) for line in ("continued the migration guide", "started on the budget", "writing the guide")),
        *((line, []) for line in ("migration guide (80%)", "wrote half of the migration guide", "budget - not done")),
        *((line, []) for line in ("reviewed the budget", "budget meeting", "fixed the signup redirect")),
        *((line, []) for line in ("ordered the name badges", "wrote the guide, but it still needs screenshots")),
        ("wrapped up the guide", [GUIDE]),
        *((line, []) for line in ("fixed a typo in the migration guide", "finished the billing migration")),
        ("迁移文档完成80%", []),
        ("迁移文档写完了", [DOCUMENT]),
        ("提交报销单，继续写迁移文档", [EXPENSES]),
        ("完成迁移文档、提交报销单", [EXPENSES, DOCUMENT]),
        *(
            (line, [])
            for line in ("迁移文档写了一半", "推进迁移文档", "迁移文档，还差两章", "排查登录问题", "迁移文档 60%")
        ),
    ],
)
def test_yesterday_closes_only_what_was_finished(line, closed):
    assert news(standup(line, author="bo" if line[0].isascii() else "li")) == dict.fromkeys(closed, "done")


def test_a_bare_name_under_yesterday_needs_a_decision_and_stays_open_if_today_has_it_too():
    (change,) = extract(events(standup("migration guide")), todos=TODOS).changes
    assert (change.after.status, change.needs_decision) == (Status.DONE, True)
    assert news(standup("migration guide", "migration guide")) == {}


@pytest.mark.parametrize(
    "line",
    [
        *("meetings", "code reviews, emails", "review PRs", "1:1 with Ana, sprint planning", "bug fixes and support"),
        *("sync with the design team", "interviewing candidates", "design review", "same as yesterday", "on call"),
        *("half day, dentist at 3", "customer call at 2pm", "run the retro", "catch up on email", "review Ana's PR"),
        *("continue the migration guide", "finish the budget", "more work on the login redirect", "billing"),
        *("help Ana with the name badges", "budget meeting on Friday", "not touching the website"),
        *(
            "开会",
            "参加需求评审",
            "代码评审、回复邮件",
            "和产品对齐方案",
            "修bug",
            "日常运维",
            "下午请假",
            "继续写迁移文档",
            "项目周会",
        ),
    ],
)
def test_routine_and_known_work_today_make_no_todo(line):
    assert news(standup(today=line, author="bo" if line.isascii() else "li")) == {}


@pytest.mark.parametrize(
    ("line", "titles"),
    [
        ("meetings, draft the hiring plan, code reviews", ["Draft the hiring plan"]),
        ("prepare slides for the board meeting", ["Prepare slides for the board meeting"]),
        ("review the supplier contract and renew the domain", ["Review the supplier contract", "Renew the domain"]),
        ("writing the onboarding checklist", ["Write the onboarding checklist"]),
        ("start working on the pricing page", ["Work on the pricing page"]),
        ("write and send the newsletter", ["Write and send the newsletter"]),
        ("update the report", ["Update the report"]),
        ("开会、整理供应商名单", ["整理供应商名单"]),
        ("准备董事会材料，更新报价单", ["准备董事会材料", "更新报价单"]),
    ],
)
def test_new_lasting_work_today_is_the_authors_and_has_no_deadline(line, titles):
    author = "bo" if line.isascii() else "li"
    changes = extract(events(standup(today=line, author=author)), todos=TODOS).changes
    assert [(c.after.title, c.after.owner, c.after.due, c.needs_decision) for c in changes] == [
        (title, PEOPLE[author].id, None, False) for title in titles
    ]


def test_a_week_of_standups_raises_work_once_and_closes_it():
    days = [
        standup(today="draft the hiring plan by Thursday"),
        standup("worked on the hiring plan", "hiring plan", "waiting on headcount numbers"),
        standup("finished the hiring plan"),
    ]
    (waiting,) = extract(events(days[0], "...", days[1])).changes
    assert (f"{waiting.after.due:%a}", waiting.after.blocker) == ("Thu", "waiting on headcount numbers")
    (change,) = extract(events(days[0], "...", days[1], "...", days[2])).changes
    assert (change.after.status, change.after.blocked, change.after.blocker) == (Status.DONE, False, "")


@pytest.mark.parametrize(
    "answer",
    [
        "none",
        "None!",
        "n/a",
        "-",
        "nope 🎉",
        "nothing so far",
        "no blockers",
        "none, but I'm out on Friday",
        "无",
        "暂无",
        "沒有",
    ],
)
def test_no_blocker_marks_nothing(answer):
    assert news(standup(today="migration guide", blockers=answer)) == {}


@pytest.mark.parametrize(
    ("today", "blocker", "marked"),
    [
        ("migration guide", "waiting on the API keys", {GUIDE: "blocked: waiting on the API keys"}),
        ("migration guide", "Budget: no sales figures yet", {BUDGET: "blocked: no sales figures yet"}),
        ("migration guide, budget", "my laptop is slow", {}),
        ("meetings", "waiting on legal", {}),
    ],
)
def test_a_blocker_marks_the_work_that_it_names_or_the_only_work_of_the_day(today, blocker, marked):
    assert news(standup(today=today, blockers=blocker)) == marked


def test_a_request_among_the_blockers_is_a_request():
    text = standup(today="migration guide", blockers="Priya, can you renew the staging certificate by Friday?")
    assert news(text)["Renew the staging certificate"] == "new"


def test_several_peoples_standups_in_one_message_go_by_their_names():
    text = (
        "priya: Ana\nYesterday: ordered the name badges\nToday: meetings\nBo\nYesterday: sent the budget\nToday: calls"
    )
    assert news(text) == {BADGES: "done", BUDGET: "done"}


def test_a_form_without_a_speaker_is_by_the_person_it_names():
    assert news(standup("sent the budget").replace("bo: ", "bo: Stand-up from Bo\n"), speaker=None) == {BUDGET: "done"}


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (standup("sent the budget"), {"modality": Modality.FILE}),
        ("bo: > Yesterday: sent the budget\n> Today: book the summer venue", {}),
        ("bo: Issues: the printer jams\nPlan: a bigger printer room", {}),
        ("bo: Today: fresh croissants\nTomorrow: apple pie", {}),
        ("bo: Meeting notes\nProgress: good turnout\nPlan: bigger summer venue", {}),
    ],
)
def test_what_is_not_the_speakers_standup_raises_nothing(text, fields):
    assert "new" not in news(text, **fields).values()


@pytest.mark.parametrize(
    ("line", "marked"),
    [
        ("bo: The budget is blocked on the sales figures, so it may slip", {BUDGET: "blocked: the sales figures"}),
        ("bo: Migration guide: still waiting on the API keys", {GUIDE: "blocked: waiting on the API keys"}),
        ("bo: I'm stuck on the login redirect", {LOGIN: "blocked: "}),
        ("ana: I'm blocked on the guest numbers", {BADGES: "blocked: the guest numbers"}),
        ("li: 迁移文档卡在接口权限了", {DOCUMENT: "blocked: 接口权限"}),
        ("li: 報銷單被財務系統卡住了", {EXPENSES: "blocked: 財務系統"}),
        *((f"ana: {text}", {}) for text in ("The road is blocked by a lorry", "I'm stuck on the motorway")),
        *((f"bo: {text}", {}) for text in ("The budget isn't blocked on anything", "I'm blocked on the guest numbers")),
        *((f"bo: {text}", {}) for text in ("Is the budget blocked on me?", "The budget was blocked on sales")),
    ],
)
def test_an_ordinary_message_gives_the_reason_for_a_block(line, marked):
    assert news(line) == marked


@pytest.mark.parametrize("line", ["bo: The budget is unblocked", "bo: no longer blocked!", standup()])
def test_the_reason_goes_when_the_block_ends(line):
    blocked = replace(TODOS[0], blocked=True, blocker="the sales figures")
    (change,) = extract(events(line), todos=[blocked, *TODOS[1:]]).changes
    assert (change.after.blocked, change.after.blocker, change.after.is_open) == (False, "", True)


PIECES = [
    *("Yesterday:", "Today", "B:", "风险：", "昨天", "sent the budget", "Bo", "无", "blocked on"),
    *("\n", "- ", ", ", " and ", "(", "İ", "✅"),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14))
def test_any_standup_gives_quotations_that_are_in_it(pieces):
    (event,) = events("bo: Y: x\nT:" + " ".join(pieces))
    assert all(
        cited.quote in event.text for change in extract([event], todos=TODOS).changes for cited in change.evidence
    )
