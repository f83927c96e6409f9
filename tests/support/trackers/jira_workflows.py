"""Invented Jira workflows, with the shapes that real ones have."""

from dataclasses import dataclass, field

from domain.todos import Status


@dataclass(frozen=True)
class Step:
    """A transition."""

    to: str
    start: tuple = ()  # the statuses that offer it; by default all the others
    resolution: str | None = None  # "optional" or "required", if its screen has that field
    requires: str | None = None  # the name of another field that must be filled


@dataclass(frozen=True)
class Workflow:
    categories: dict  # by status; new issues have the first
    steps: tuple
    closed: dict  # the status and resolution that a person picks, by Status
    resolutions: tuple = ("Duplicate", "Won't Do", "Done", "Cannot Reproduce")
    given_up: set = field(default_factory=lambda: {"Duplicate", "Won't Do", "Cannot Reproduce", "Cancelled"})
    clears_resolution: bool = True  # on reopening

    @property
    def first(self):
        return next(iter(self.categories))

    def offered(self, status):
        """The steps from a status, by id."""
        steps = enumerate(self.steps, 11)
        return {str(n): step for n, step in steps if status in step.start or (not step.start and step.to != status)}

    def meaning(self, status, resolution):
        if self.categories[status] != "done":
            return Status.OPEN
        return Status.CANCELLED if {status, resolution} & self.given_up else Status.DONE


# Closing needs a resolution, which alone tells cancelled from done.
USUAL = Workflow(
    {"To Do": "new", "In Progress": "indeterminate", "Done": "done"},
    (Step("In Progress", ("To Do", "Done")), Step("Done", resolution="required"), Step("To Do")),
    {Status.DONE: ("Done", "Done"), Status.CANCELLED: ("Done", "Won't Do")},
)
# No resolution is ever set, and the names are translated.
CHINESE = Workflow(
    {"待办": "new", "已取消": "done", "处理中": "indeterminate", "已上线": "done"},
    (Step("已取消"), Step("处理中"), Step("已上线"), Step("待办")),
    {Status.DONE: ("已上线", None), Status.CANCELLED: ("已取消", None)},
    given_up={"已取消"},
)
# Work is closed only after its review, and keeps its resolution when it is reopened.
GERMAN_WITH_REVIEW = Workflow(
    {"Offen": "new", "In Arbeit": "indeterminate", "Prüfung": "indeterminate", "Geschlossen": "done"},
    (
        Step("Offen", ("In Arbeit", "Geschlossen")),
        Step("In Arbeit", ("Offen", "Prüfung")),
        Step("Prüfung", ("In Arbeit",)),
        Step("Geschlossen", ("Prüfung",), resolution="optional"),
    ),
    {Status.DONE: ("Geschlossen", "Fertig"), Status.CANCELLED: ("Geschlossen", "Wird nicht erledigt")},
    resolutions=("Duplikat", "Fertig", "Wird nicht erledigt"),
    given_up={"Duplikat", "Wird nicht erledigt"},
    clears_resolution=False,
)
# There is one way to close, and it takes no resolution.
SIMPLE = Workflow({"To Do": "new", "Done": "done"}, (Step("Done"), Step("To Do")), {Status.DONE: ("Done", None)})
