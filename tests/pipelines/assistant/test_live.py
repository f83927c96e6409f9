"""The real bot, its queues and a loopback platform."""

import threading

from tests.pipelines.commands.test_in_chat import listed, stored
from tests.support.model.server import ModelServer, calls


def test_a_slow_answer_a_follow_up_and_a_plan_that_survives_a_restart(stage):
    may_answer = threading.Event()
    with ModelServer() as model:
        stage.env |= model.env
        stage.start()
        listed(stage, "Book the venue", stage.tom)
        stage.say(stage.priya, "the venue wants a deposit")
        search = calls("search_messages", words="venue")
        model.queue(lambda _: may_answer.wait(120) and search, "<!channel> @everyone It wants a deposit [S1].")
        question = stage.server.mention(stage.launch, stage.tom, "what is holding up the venue?")
        waiting = stage.post(stage.launch, "Working on it")
        assert "Book the venue" in stage.ask(stage.tom, "my todos").text
        may_answer.set()
        answer = stage.changed(waiting)
        assert "Priya Nair" in answer.text
        assert not answer.pings

        model.queue(calls("propose_change", action="cancel", todos=["T-1"]), "ok")
        if stage.platform == "slack":
            stage.server.mention(stage.launch, stage.tom, "then give up on it", question)
        else:
            stage.server.say(stage.launch, stage.tom, "then give up on it", answer.id)
        plan = stage.post(stage.launch, "Here is my plan")
        assert "what is holding up the venue?" in model.requests[-1].text

        stage.stop()
        stage.start()
        assert stored(stage, "T-1").is_open
        stage.server.press(plan, "Confirm", stage.tom)
        stage.post(stage.launch, "Here is what I did")
        assert stored(stage, "T-1").status == "cancelled"
