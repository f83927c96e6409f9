from tests.support.sample_team import ANA, PRIYA, TOM, march

VENUE, CAKE = ("Book the venue", TOM, march(13)), ("Order the cake", TOM, None)


def test_a_tick_closes_only_the_tickers_todo_and_undo_outlasts_hearing_it_again(team):
    sent = team.dispatch(VENUE, ("Sign the lease", ANA, None))
    team.react(sent, TOM)
    assert (team.todo("T-1").status, team.todo("T-2").status) == ("done", "open")
    assert "Marked as done" in team.posts[-1].text
    team.press(team.posts[-1], "Undo", TOM)
    team.react(sent, TOM)
    assert team.todo("T-1").status == "open"


def test_a_strangers_or_an_approvers_tick_or_word_does_and_says_nothing(team):
    sent = team.dispatch(VENUE)
    before = len(team.posts)
    for account in (PRIYA, ANA, "telegram:99"):
        team.react(sent, account)
        team.ask(account, "done", under=sent)
    team.react(team.posts[0], ANA)  # the draft
    assert (len(team.posts), team.todo("T-1").status) == (before, "open")


def test_of_several_todos_the_owner_is_asked_which_even_when_one_is_left(team):
    sent = team.dispatch(VENUE, CAKE)
    assert "Which one" in team.ask(TOM, "done", under=sent).text
    question = team.posts[-1]
    assert (team.todo("T-1").status, team.todo("T-2").status) == ("open", "open")
    assert "Only the owner" in team.press(question, "Done", PRIYA, todo="T-2")
    team.press(question, "Done", TOM, todo="T-2")
    assert question.labels == ["Done", "Undo"]
    team.react(sent, TOM)
    assert "Which one" in team.posts[-1].text
    assert (team.todo("T-1").status, team.todo("T-2").status) == ("open", "done")


def test_only_a_reply_that_says_done_closes_a_reminders_todo(team):
    team.dispatch(VENUE, CAKE)
    ((reminder,),) = team.reminders_until(march(13)).values()
    for words in ("done?", "not done", "almost done", "done by Friday", "ok", "👍", "还没完成", "完成了吗"):
        assert team.ask(TOM, words, under=reminder) is None, words
    assert team.todo("T-1").status == "open"
    for words in ("Done!", "it's done, thanks", "✅", ":white_check_mark:", "搞定了", "已經完成"):
        assert "Marked as done" in team.ask(TOM, words, under=reminder).text, words
        assert team.todo("T-1").status == "done"
        team.press(reminder, "Undo", TOM)


def test_a_former_owners_tick_does_nothing(team):
    sent = team.dispatch(VENUE)
    team.press(sent, "Not mine", TOM)
    team.react(sent, TOM)
    assert team.todo("T-1").status == "open"
