"""What still works when the Slack app lacks a scope."""


def test_a_direct_message_is_answered_where_conversations_cannot_be_opened(slack_stage):
    stage = slack_stage.start()
    stage.server.workspace.scopes.remove("im:write")

    assert "my todos" in stage.ask(stage.ana, "help", stage.ana).text
