"""An invented team. Ana approves. `launch` and `design` are watched, digests go to `review`, and `finance` is spare."""

from datetime import UTC, date, datetime

from domain.people import Person
from domain.teams import Team

ANA, PRIYA, TOM, WEI = (f"telegram:{number}" for number in (1, 2, 3, 4))
LAUNCH, DESIGN, REVIEW, FINANCE = (f"telegram:-100{number}" for number in (1, 2, 3, 4))
CHAT_NAMES = {LAUNCH: "launch", DESIGN: "design", REVIEW: "review", FINANCE: "finance"}
PEOPLE = (
    Person((ANA,), "Ana Ruiz"),
    Person((PRIYA,), "Priya Nair"),
    Person((TOM,), "Tom Becker"),
    Person((WEI,), "Wei Chen"),
)
TEAM = Team("launch", watch=(LAUNCH, DESIGN), review=REVIEW, approvers=(ANA,), people=PEOPLE)
MONDAY = datetime(2026, 3, 9, 9, tzinfo=UTC)


def march(day):
    """A day of the month in which the tests play."""
    return date(2026, 3, day)
