"""Three weeks of an invented team that launches an app, from Monday 2 March 2026. A model wrote and labelled them.

Ana leads. Each line is who speaks, what they say, and then what it makes true of any piece of work.
"""

from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/Berlin")
DAYS = range(2, 21)

# Each piece of work has a title, and is named by a word that any fair title of it holds.
TITLES = {
    "budget": "Send the launch budget to finance",
    "signup": "Fix the signup redirect",
    "screenshots": "Redo the store screenshots",
    "contract": "Sign the agency contract",
    "faq": "Write the FAQ",
    "summary": "Post the support summary",
    "load test": "Run the load test",
    "press": "Draft the press release",
    "venue": "Book the venue",
    "privacy": "Update the privacy policy",
    "invoice": "Pay the translators' invoice",
    "onboarding": "Design the onboarding emails",
    "certificate": "Renew the staging certificate",
    "checklist": "Write the release checklist",
    "refund": "Write the refund macros",
    "banner": "Make the homepage banner",
    "crash": "Fix the Android crash",
    "forecast": "Update the revenue forecast",
    "video": "Record the demo video",
    "catering": "Order the catering",
    "testers": "Email the beta testers",
    "dashboard": "Set up the launch dashboard",
    "build": "Submit the build to Apple",
    "rota": "Put together the weekend rota",
    "badges": "Print the name badges",
    "expense": "File the expense report",
    "retro": "Schedule the retro",
    "blog": "Write the blog post",
}


@dataclass(frozen=True)
class Fact:
    work: str
    news: str  # "new", "done", "cancelled", "moved", "blocked" or "unblocked"
    owners: tuple[str, ...] = ()
    due: date | None = None

    @property
    def word(self):
        """The rounds of recurring work are "summary", "summary #2" and so on."""
        return self.work.partition(" #")[0]


def at(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=ZONE)


def new(work, owners, day=None):
    return Fact(work, "new", tuple(owners.split()), day and date(2026, 3, day))


def moved(work, day):
    return Fact(work, "moved", due=date(2026, 3, day))


def done(work):
    return Fact(work, "done")


MEI_IS_AWAY = range(12, 17)

CONVERSATIONS = {
    at(2, 9, 30): [
        ("Ana", "Morning all. Three weeks to launch, so let's keep everything in here"),
        ("Ana", "Priya, can you send the launch budget to finance by Wednesday?"),
        ("Priya", "yep, will do", new("budget", "Priya", 4)),
        ("Tom", "signup redirect is broken again on Safari. I'll fix it by Thursday", new("signup", "Tom", 5)),
        ("Mei", "I'll redo the store screenshots by next Tuesday, the old logo is all over them",
         new("screenshots", "Mei", 10)),
        ("Omar", "anyone else's VPN crawling today?"),
        ("Tom", "same, it's the office wifi"),
    ],
    at(3, 11): [
        ("Priya", "Agency finally sent their contract back. I'll sign it on Thursday", new("contract", "Priya", 5)),
        ("Ana", "great. Omar could you write the FAQ for the help center? Next Wednesday is fine"),
        ("Omar", "sure", new("faq", "Omar", 11)),
        ("Omar", "also from now on I'll post the support summary every Monday", new("summary", "Omar", 9)),
        ("Mei", "lunch at the ramen place? leaving 12:15"),
    ],
    at(4, 14): [
        ("Priya", "Sent the budget to finance just now", done("budget")),
        ("Ana", "thank you!"),
        ("Ana", "Tom, we need a load test before we go live. Can you run one by next Thursday?"),
        ("Tom", "ok", new("load test", "Tom", 12)),
        ("Ana", "I'll draft the press release by March 13", new("press", "Ana", 13)),
    ],
    at(5, 15): [
        ("Tom", "signup redirect is fixed, it was a cookie flag", done("signup")),
        ("Priya", "Legal wants another look, so I'm moving the agency contract to next Tuesday", moved("contract", 10)),
        ("Mei", "we should really redo the whole icon set some day"),
        ("Ana", "ha, after launch. Who can book the venue for the party? Need it by Monday"),
        ("Priya", "I can take that", new("venue", "Priya", 9)),
    ],
    at(6, 10): [
        ("Omar", "Our privacy policy still names the old analytics vendor. I'll update it by March 17",
         new("privacy", "Omar", 17)),
        ("Priya", "I'll pay the translators' invoice by Wednesday", new("invoice", "Priya", 11)),
        ("Ana", "Mei, please design the onboarding emails by next Friday"),
        ("Mei", "on it", new("onboarding", "Mei", 13)),
        ("Tom", "staging certificate expires soon btw, I'll renew it on Tuesday", new("certificate", "Tom", 10)),
        ("Omar", "have a good weekend everyone, I'll be on the slopes"),
    ],
    at(9, 8, 20): [
        ("Tom", "Renewed the staging certificate over the weekend, couldn't sleep", done("certificate")),
    ],
    at(9, 11): [
        ("Omar", "Posted the support summary. 41 tickets, mostly password resets",
         done("summary"), new("summary #2", "Omar", 16)),
        ("Priya", "Venue is booked! The rooftop one", done("venue")),
        ("Ana", "Tom and Omar, can you write the release checklist together by Thursday?"),
        ("Tom", "sure", new("checklist", "Tom Omar", 12)),
        ("Omar", "works for me"),
        ("Mei", "heads up, I'm off from Thursday, back next Tuesday"),
    ],
    at(10, 14): [
        ("Mei", "store screenshots are done, they're in the shared folder", done("screenshots")),
        ("Ana", "these look so much better"),
        ("Priya", "Signed the agency contract", done("contract")),
        ("Omar", "FAQ is taking longer than I thought, pushing it to Friday", moved("faq", 13)),
        ("Tom", "The load test is blocked, still waiting on ops for the test cluster", Fact("load test", "blocked")),
    ],
    at(11, 10, 30): [
        ("Priya", "translators' invoice is paid", done("invoice")),
        ("Omar", "two people reported an Android crash on login this morning"),
        ("Tom", "ugh. I'll fix the Android crash by tomorrow", new("crash", "Tom", 12)),
        ("Mei", "won't get the onboarding emails finished before I leave, moving them to March 18",
         moved("onboarding", 18)),
        ("Mei", "I'll make the homepage banner by March 19", new("banner", "Mei", 19)),
    ],
    at(12, 16): [
        ("Tom", "Fixed the Android crash, 1.4.2 is rolling out", done("crash")),
        ("Omar", "Tom and I finished the release checklist", done("checklist")),
        ("Ana", "Nice. Priya, could you update the revenue forecast by Tuesday? The board asked"),
        ("Priya", "ok", new("forecast", "Priya", 17)),
        ("Ana", "I'll record the demo video by next Wednesday", new("video", "Ana", 18)),
    ],
    at(13, 11): [
        ("Omar", "FAQ is live on the help center", done("faq")),
        ("Omar", "next I'll write the refund macros, by Thursday", new("refund", "Omar", 19)),
        ("Priya", "I'll order the catering on Monday. Any allergies?", new("catering", "Priya", 16)),
        ("Tom", "just peanuts"),
        ("Ana", "I need a few more days for the press release, moving it to Tuesday", moved("press", 17)),
        ("Ana", "Tom and Priya, please put together the weekend rota by next Wednesday"),
        ("Priya", "will do", new("rota", "Tom Priya", 18)),
    ],
    at(16, 10): [
        ("Omar", "support summary is posted, quiet week", done("summary #2"), new("summary #3", "Omar", 23)),
        ("Priya", "Ordered the catering, no peanuts", done("catering")),
        ("Tom", "ops came through, the load test is unblocked. I'll run it on Wednesday",
         Fact("load test", "unblocked"), moved("load test", 18)),
        ("Ana", "Omar, can you email the beta testers by Wednesday?"),
        ("Omar", "yes", new("testers", "Omar", 18)),
        ("Tom", "I'll submit the build to Apple by Thursday", new("build", "Tom", 19)),
    ],
    at(17, 13): [
        ("Mei", "back! what did I miss"),
        ("Tom", "nothing, only a crash and peanuts"),
        ("Priya", "Can't finish the revenue forecast until sales sends their numbers", Fact("forecast", "blocked")),
        ("Ana", "Drafted the press release, comments welcome", done("press")),
        ("Ana", "Let's drop the demo video, the agency is making one anyway", Fact("video", "cancelled")),
        ("Omar", "updated the privacy policy", done("privacy")),
    ],
    at(18, 15): [
        ("Tom", "load test done, we held 5x normal traffic", done("load test")),
        ("Mei", "Finished the onboarding emails", done("onboarding")),
        ("Priya", "Tom and I finished the weekend rota, it's pinned", done("rota")),
        ("Ana", "Mei could you print the name badges by Friday?"),
        ("Mei", "sure thing", new("badges", "Mei", 20)),
        ("Tom", "I'll set up the launch dashboard by Monday", new("dashboard", "Tom", 23)),
    ],
    at(19, 14): [
        ("Omar", "sorry, a day late, but I emailed the beta testers", done("testers")),
        ("Tom", "Submitted the build to Apple 🤞", done("build")),
        ("Mei", "banner's up on the homepage", done("banner")),
        ("Omar", "refund macros will slip to Monday, the queue is wild today", moved("refund", 23)),
        ("Ana", "no problem"),
    ],
    at(20, 11): [
        ("Mei", "Printed the name badges", done("badges")),
        ("Priya", "I'll file the expense report for the party by March 27", new("expense", "Priya", 27)),
        ("Ana", "Tom, would you write a blog post about the launch? By next Thursday"),
        ("Tom", "happy to", new("blog", "Tom", 26)),
        ("Ana", "and I'll schedule the retro. Thanks everyone, what a month", new("retro", "Ana")),
    ],
}  # fmt: skip
