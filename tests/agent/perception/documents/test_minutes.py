import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.perception.documents.notes import read_notes
from tests.agent.perception.documents.todos import NAMES, work_in

POSTER = ("Wei Chen", "Design the poster", "2026-03-13")
QUOTE = ("王芳", "提交报价单", "2026-03-13")


def todos(text):
    return work_in(read_notes(text, NAMES))


NOT_WORK = [
    "Planning meeting, 9 March 2026\n\nThe hall is paid for.",
    "Fixing the roof: kick-off with Priya Nair",
    "Present\n* Priya Nair (print production)\n* Wei Chen (order handling)",
    "Attendees:\nPriya Nair, Design Lead\nWei Chen - Print Manager\n",
    "**In attendance**\n\nPriya Nair: support\n\nWei Chen: design\n",
    "Attendees: Priya Nair (design),\nWei Chen (print)\nApologies: Wei Chen (back on Friday)",
    "Participants\nName\tRole\nPriya Nair\tDesign lead\nWei Chen\tPrint buyer",
    "Date: Friday 13 March\nChair: Priya Nair\nMinutes by: Wei Chen\nNext meeting: 20 March, Wei Chen to chair",
    "Agenda\n1. Review the budget - Priya Nair\n2. Wei Chen to present the figures\n3. Choose a venue by Friday (Wei)",
    "Agenda:\n- Hire a designer (Priya Nair, 10 min)\n- Wei Chen will demo the site\n",
    "Agenda\n10:00 Review the budget - Priya Nair\n10:15 Plan the fair - Wei Chen\n",
    "Agenda: review the budget (Priya Nair), plan the fair (Wei Chen)",
    "## Review the budget - Priya Nair\nIt is on plan.\n## Who will run the stall?\nNobody knows yet.",
    "Minutes\n1. Plan the fair (Wei Chen)\nThe stand was busy.\n2. Hiring a designer - Priya Nair\nTwo applied.",
    "Minutes\n\n**Plan the fair - Wei Chen**\n\nThe stand was busy.",
    "Minutes\n\nWei Chen: prices are up\nPriya Nair gave an update on hiring.\nWei Chen: update on the fair",
    "Action items\n- Wei Chen to order paper - done\n- Priya Nair: book the hall (completed)",
    "You should review Gemini's notes to make sure they're accurate.\nPlease provide feedback about using Gemini.",
    "展会筹备会议纪要\n时 间：3月13日 10:00\n地 点：三楼\n主持人：王芳\n"
    "记录人：陈伟\n参会人员：王芳（设计）、陈伟（采购）",
    "出席人員\n- 王芳（設計部）\n- 陳偉（採購部）\n\n議程\n一、審核預算（王芳）\n二、確認場地（陳偉）",
    "【参会人】王芳 陈伟\n【议程】\n1. 审核预算 - 王芳\n2. 确认场地 - 陈伟",
    "周会纪要\n一、审核预算（王芳）\n预算没有超支。\n二、确认场地（陈伟）\n王芳介绍展会情况。\n陈伟：纸价上涨百分之四",
]


@pytest.mark.parametrize("text", NOT_WORK)
def test_titles_attendees_agendas_and_headings_are_not_work(text):
    assert todos(f"{text}\n\nAction items\n- Wei Chen: design the poster by Friday") == [POSTER]


@pytest.mark.parametrize(
    "text",
    [
        "Present:\n- Priya Nair\n- Wei Chen\n\n- Wei Chen: design the poster by Friday",
        "Attendees\nPriya Nair\nWei Chen\nWei Chen to design the poster by Friday.",
        "Agenda\n1. Fair\n2. Budget\n\n1. Fair\nWei Chen will design the poster by Friday.",
        "Agenda\n1. Fair\nWei Chen will design the poster by Friday.\n2. Review the budget - Priya Nair\nOn plan.",
        "Agenda\n- Fair\n  - Wei Chen to design the poster by Friday\n- Review the budget (Priya Nair)",
        "Agenda\n1. Fair\n2. Budget\n3. Action items\n- Wei Chen: design the poster by Friday",
        "Minutes\n1. Wei Chen to design the poster by Friday\nThe old one has faded.",
        "Next meeting: 20 March. Wei Chen will design the poster by Friday.",
        "The hall is paid for. ACTION: Wei Chen to design the poster by Friday.",
        "Suggested next steps\n- [ ] Wei Chen will design the poster by Friday.",
        "Next steps\n\\[Wei Chen\\] Design the poster by Friday.",
        "## Next steps\n### Wei Chen\n- Design the poster by Friday",
    ],
)
def test_work_beside_them_is_found(text):
    assert todos(text) == [POSTER]


@pytest.mark.parametrize(
    "attendance",
    [
        "Present: Priya Nair (PN), Wei Chen (WC)",
        "Present: Priya Nair (Chair, PN) and Dr Wei Chen (WC, minutes)",
        "Attendees\n- PN - Priya Nair\n- WC - Wei Chen",
        "Attendees\n| Name | Initials |\n|---|---|\n| Priya Nair | PN |\n| Wei Chen | WC |",
        "Present: Priya Nair, Wei Chen",
        "Present: Priya, Wei",
        "Present: PN, WC",
        "",
    ],
)
@pytest.mark.parametrize(
    "action",
    [
        "ACTION: WC to design the poster by Friday.",
        "Action – WC design the poster by Friday",
        "AP2: W.C. will design the poster by Friday.",
        "Actions\n- WC: design the poster by Friday",
        "Actions\n- Design the poster by Friday (WC)",
        "Design the poster by Friday. Action: WC",
        "ACTION: WC/PN to design the poster by Friday.",
        "| Action | Owner | Due |\n|---|---|---|\n| Design the poster | WC | Friday |",
    ],
)
def test_initials_stand_for_attendees_or_else_members(attendance, action):
    assert todos(f"Planning meeting\n\n{attendance}\n\n{action}") == [POSTER]


@pytest.mark.parametrize(
    ("attendance", "initials", "name"),
    [
        ("Wei Chen, Wendy Cole", "WC", "WC"),
        ("Wendy Cole (guest)", "WC", "Wendy Cole"),
        ("Wei Chen (WCh), Wendy Cole (WCo)", "WCh", "Wei Chen"),
        ("Wei Chen (WCh), Wendy Cole (WC)", "WC", "Wendy Cole"),
        ("Mary-Jane van Dam", "MJD", "Mary-Jane van Dam"),
        ("Élodie Roux (ER)", "ER", "Élodie Roux"),
        ("Quentin Adams", "QA", "QA"),
        ("Quentin Adams (QA)", "QA", "Quentin Adams"),
        ("Hana Sato (HR)", "HR", "HR"),
    ],
)
def test_initials_are_never_guessed(attendance, initials, name):
    [action] = read_notes(f"Present: {attendance}\nACTION: {initials} to design the poster", NAMES)
    assert action.text == f"ACTION: {name} to design the poster"


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("- Renew the domain by Friday", [(None, "Renew the domain", "2026-03-13")]),
        ("2. Renew the domain, by Friday", [(None, "Renew the domain", "2026-03-13")]),
        ("- 续费域名，周五前", [(None, "续费域名", "2026-03-13")]),
        ("- Install the package", []),
        ("- The shop is closed until Friday", []),
    ],
)
@pytest.mark.parametrize("heading", ["Next steps", "6. Action items"])
def test_an_action_with_a_deadline_and_no_name_has_no_owner(heading, item, expected):
    assert todos(f"{heading}\n- Wei Chen: design the poster by Friday\n{item}") == [POSTER, *expected]


def test_letters_that_name_no_owner_stay():
    words = "Phase IV starts soon. IV drips are low. Send the PR to IV, 3 PM."
    [note] = read_notes(f"Present: Ida Voss (IV), Paul Reed (PR), Pat Moss (PM)\n{words}")
    assert note.text == words


@pytest.mark.parametrize(
    "text",
    [
        "参会人：王芳（WF）、陈伟（CW）\n\n待办事项\n1. WF：周五前提交报价单",
        "周会纪要\n一、报价（陈伟）\n客户在等。【待办】王芳周五前提交报价单。",
        "周会纪要\n出席：王芳、陈伟\n三、下一步工作\n1、王芳负责周五前提交报价单\n下次会议：3月20日，陈伟主持",
    ],
)
def test_chinese_minutes_give_their_actions(text):
    assert todos(text) == [QUOTE]


LINES = [
    "Present",
    "Present: Ana Ruiz (AR)",
    "Agenda",
    "1. Fair",
    "  - note",
    "# Topic",
    "Date: 3",
    "Actions",
    "",
    "|",
    "议程",
]


@given(st.lists(st.sampled_from(LINES), max_size=8), st.lists(st.sampled_from(LINES), max_size=4))
def test_an_action_survives_whatever_surrounds_it(above, under):
    action = "ACTION: Wei Chen to design the poster by Friday."
    assert any(action in passage.text for passage in read_notes("\n".join([*above, action, *under])))
