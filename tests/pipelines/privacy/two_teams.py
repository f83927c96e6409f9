"""Two invented teams, one on each platform. Priya has an account in both, and Telegram's group has no links."""

from domain.people import Person
from domain.teams import Team

LAUNCH, REVIEW, SALES = "slack:CLAUNCH", "slack:CREVIEW", "telegram:-77"
ANA, TOM, PRIYA, PRIYA_ON_TELEGRAM = "slack:UANA", "slack:UTOM", "slack:UPRIYA", "telegram:43"
NAMES = {ANA: "Ana Ruiz", TOM: "Tom Becker", PRIYA: "Priya Nair", PRIYA_ON_TELEGRAM: "Priya Nair"}
LINKED = (Person((PRIYA, PRIYA_ON_TELEGRAM), "Priya Nair"),)
TEAMS = (
    Team("launch", watch=(LAUNCH,), review=REVIEW, approvers=(ANA,), people=LINKED),
    Team("sales", watch=(SALES,), review=SALES, approvers=(ANA,), people=LINKED, retention_days=30),
)
