"""Ledgers of an invented team, of any size, and text that would like to be more than text."""

from dataclasses import replace
from datetime import timedelta
from itertools import cycle, product

from domain.todos import Evidence, Status
from storage import teams
from tests.support.office import DESIGN, LAUNCH, MONDAY, PRIYA, TEAM, TOM, WEI, new_todo, news_of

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


def speak(office, language, **settings):
    with office.app.db.write() as session:
        teams.save(session, replace(TEAM, language=language, **settings))


def fill(office, count, weeks=2, language="en"):
    """`count` todos raised evenly over some approved weeks. Each week closes a third of what was open."""
    speak(office, language)
    verbs, things, promise = WORK[language[:2]]
    titles = cycle(verb + thing for thing, verb in product(things, verbs))
    for week in range(weeks if count else 0):
        changes = [
            news_of(todo, office.hear(todo.owner or TOM, "✅", day=week * 7 + 1), status=Status.DONE)
            for todo in [todo for todo in office.ledger().values() if todo.is_open][1::3]
        ]
        for number in range(week, count, weeks):
            title, speaker = f"{next(titles)} {number + 1}", (PRIYA, TOM, WEI)[number % 3]
            event = office.hear(speaker, promise.format(title.lower()), week * 7, DESIGN if number % 4 else LAUNCH)
            due = (event.time + timedelta(days=3 + number % 5 * 4)).date() if number % 4 != 3 else None
            evidence = (replace(Evidence.of(event), link=f"https://example.invalid/archives/{event.message}"),)
            owner = None if number % 13 == 4 else speaker
            changes.append(new_todo(event, title, due=due, owner=owner, evidence=evidence))
        office.approve(office.digest(*changes, until=week * 7 + 5))


def fill_with(office, texts, link=None):
    """One dated todo for each text, which is its title and its quotation."""
    events = [office.hear(PRIYA, text) for text in texts]
    changes = [
        new_todo(event, event.text, due=MONDAY.date(), evidence=(replace(Evidence.of(event), link=link),))
        for event in events
    ]
    office.approve(office.digest(*changes))
