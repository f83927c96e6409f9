"""Finding a todo by a few of its words."""

from domain.events import Chat
from domain.todos import Status
from pipelines.todos.naming import find_named
from pipelines.todos.visibility import Visibility
from tests.support.sample_team import ANA, TOM

TITLES = (
    "Send the Q3 budget to finance",
    "Book the venue for the offsite",
    "Send the invoice to Acme",
    "Chase the Globex invoice",
    "Sign the contract",
    "Update the contact list",
    "Fix the sign up page",
    "预订年会场地",
    "整理第三季度預算",
    "更新API文档",
)
NAMED = {
    "the budget one": [1],
    "budgte": [1],
    "venue booking": [2],
    "the vneue thing": [2],
    "invoices": [4, 3],
    "acme invoice": [3],
    "contract": [5],
    "signup": [7],
    "Q3 budget": [1],
    "Q4 budget": [],
    "send the flyers": [],
    "menu": [],
    "the one": [],
    "场地那个": [8],
    "訂場地的事": [8],
    "预算": [9],
    "api 文档": [10],
    "整理合同": [],
}


def named(team, words, chat=None, **options):
    with team.transaction(write=False) as tx:
        visibility = Visibility(tx, Chat(chat, ""), ANA) if chat else Visibility.of_everything(tx)
        return find_named(tx, visibility, words, **options)


def test_words_find_the_titles_that_fit_them_best(team):
    for title in TITLES:
        team.add_todo(title, TOM)
    assert {words: [todo.number for todo in named(team, words).todos] for words in NAMED} == NAMED


def test_a_title_with_only_some_of_the_words_is_a_guess(team):
    team.add_todo(TITLES[0], TOM)
    guess = named(team, "marketing budget")
    assert (guess.total, guess.has_all_words) == (1, False)
    assert named(team, "finance budget").has_all_words


def test_owner_status_and_chat_narrow_the_search(team):
    toms, anas = team.add_todo(TITLES[2], TOM), team.add_todo(TITLES[3], ANA, status=Status.DONE)
    assert named(team, "invoice").todos == (toms, anas)
    assert named(team, "invoice", owner=team.config.people[0].id).todos == (anas,)
    assert named(team, "invoice", statuses=[Status.OPEN]).todos == (toms,)
    assert named(team, "invoice", chat="slack:ELSEWHERE").todos == ()
