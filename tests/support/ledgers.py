"""Ledgers of an invented team, of any size, and text that would like to be more than text."""

from dataclasses import replace
from datetime import timedelta
from itertools import cycle, product

from domain.todos import Evidence, Status
from tests.support.changes import new_todo, news_of
from tests.support.sample_team import DESIGN, LAUNCH, MONDAY, PRIYA, TOM, WEI

WORK = {
    "en": (
        ("Send", "Review", "Update", "Translate", "Check"),
        (" the budget for finance", " the pricing page", " the launch checklist and the notes for support", " the FAQ"),
        "I'll {} this week.",
    ),
    "zh": (
        ("整理", "审核", "更新", "翻译", "核对"),
        ("三月预算表", "定价页面的截图", "上线清单和客服话术", "常见问题"),
        "我这周{}。",
    ),
}
HOSTILE = (
    "<script>document.title='taken'</script>",
    '"><img src=x onerror="document.title=\'taken\'">',
    "</style></title></svg></details><h1>taken</h1><!--",
    "{{ 7 * 7 }} {% raw %} &lt;b&gt; &amp;",
    '=HYPERLINK("https://example.invalid","x")',
    '+1;=2+2,"@SUM(A1)"',
    "@octocat a|b \\| #12 GH-3 :tada: $x$ **bold** `code` ~~no~~",
    "[x](javascript:alert(1)) ![y](z.png) www.example.invalid",
    "a;b,c END:VEVENT 周五前提交预算",
    "W" * 120,
)


def fill(team, count, weeks=2, language="en"):
    """`count` todos raised evenly over some approved weeks. Each week closes a third of what was open."""
    team.configure(language=language)
    verbs, things, promise = WORK[language[:2]]
    titles = cycle(verb + thing for thing, verb in product(things, verbs))
    for week in range(weeks if count else 0):
        monday = MONDAY + timedelta(weeks=week)
        team.wait_until(monday.date())
        changes = [
            news_of(todo, team.say(todo.owner or TOM, "✅", time=monday + timedelta(days=1)), status=Status.DONE)
            for todo in [todo for todo in team.ledger().values() if todo.is_open][1::3]
        ]
        for number in range(week, count, weeks):
            title, speaker = f"{next(titles)} {number + 1}", (PRIYA, TOM, WEI)[number % 3]
            event = team.say(speaker, promise.format(title.lower()), chat=DESIGN if number % 4 else LAUNCH)
            due = (event.time + timedelta(days=3 + number % 5 * 4)).date() if number % 4 != 3 else None
            evidence = (replace(Evidence.of(event), link=f"https://example.invalid/archives/{event.message}"),)
            owner = None if number % 13 == 4 else speaker
            changes.append(new_todo(event, title, due=due, owner=owner, evidence=evidence))
        team.wait_until(monday.date() + timedelta(days=5))
        team.approve(team.draft(*changes, until=team.now))


def fill_with(team, texts, link=None):
    """One dated todo for each text, which is its title and its quotation."""
    events = [team.say(PRIYA, text) for text in texts]
    changes = [
        new_todo(event, event.text, due=MONDAY.date(), evidence=(replace(Evidence.of(event), link=link),))
        for event in events
    ]
    team.approve(team.draft(*changes))


def week_of_promises(team, *titles, **fields):
    """A waiting proposal with a new todo of Tom's for each title."""
    return team.draft(*(new_todo(team.say(TOM, f"I'll {title}"), title, **fields) for title in titles))


def busy_week(team):
    """A digest that has a change of its own, and leaves nothing open."""
    return week_of_promises(team, f"Ship build {len(team.ledger())}", status=Status.DONE)


def silent_for_three_digests(team, *titles, **fields):
    team.approve(week_of_promises(team, *titles, **fields))
    for _ in range(3):
        draft = busy_week(team)
        assert not draft.stale
        team.approve(draft)
