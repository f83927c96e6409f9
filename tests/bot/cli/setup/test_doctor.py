"""`weekloop doctor` against the loopback platforms."""

from tests.live.second_platform import other_platform


def fix_for(result, subject):
    lines = result.stdout.splitlines()
    return " ".join(lines[n + 1] for n, line in enumerate(lines) if line.startswith("FAIL") and subject in line)


def test_a_sound_set_up_passes_and_nothing_is_posted_or_taken(slack_stage):
    stage = slack_stage
    with other_platform(stage) as (telegram, chat, member):
        telegram.say(chat, member, "waiting for the bot")
        result = stage.run("doctor")
        assert len(telegram.unconfirmed) == 1
    assert result.returncode == 0, result.stdout
    assert "All is well" in result.stdout
    for subject in ("Config", "Slack scopes", "Telegram token", stage.launch, stage.finance, chat, "Database"):
        assert subject in result.stdout
    assert not stage.server.calls_to("chat.postMessage")


def test_every_problem_is_named_with_its_fix_in_one_run(slack_stage):
    stage = slack_stage
    with other_platform(stage) as (telegram, chat, member):
        telegram.world.privacy = True
        stage.server.workspace.scopes.remove("files:read")
        stage.server.leave(stage.launch, stage.server.bot)
        stage.server.archive(stage.finance)
        stage.people.append({"id": "nobody"})
        stage.team["approvers"] = [member, "nobody", chat]
        stage.db = str(stage.config())
        result = stage.run("doctor")
    assert result.returncode == 2
    assert "Add files:read" in fix_for(result, "scopes")
    assert "/invite" in fix_for(result, stage.launch)
    assert "Unarchive" in fix_for(result, stage.finance)
    assert "/setprivacy" in fix_for(result, chat)
    for fix in ('"nobody" has no account', f"{chat} is a chat", "Add an approver's Slack account"):
        assert fix in fix_for(result, "approvers")
    assert "not a Weekloop database" in fix_for(result, "Database")


def test_a_refused_or_missing_token_is_named_and_never_shown(stage):
    stage.server.revoke_token()
    stage.people[1]["group"], missing = {
        "slack": ("telegram:-1002", "TELEGRAM_BOT_TOKEN"),
        "telegram": ("slack:C02", "SLACK_APP_TOKEN"),
    }[stage.platform]
    result = stage.run("doctor")
    variable = f"{stage.platform.upper()}_BOT_TOKEN"
    assert result.returncode == 2
    assert variable in fix_for(result, "token")
    assert missing in fix_for(result, "routes")
    assert stage.env[variable] not in result.stdout + result.stderr


def test_a_broken_config_does_not_hide_the_other_checks(telegram_stage):
    telegram_stage.team["timezone"] = "Berlin"
    result = telegram_stage.run("doctor")
    assert result.returncode == 2
    assert "Europe/Berlin" in fix_for(result, "Config")
    assert "ok    Telegram token" in result.stdout
