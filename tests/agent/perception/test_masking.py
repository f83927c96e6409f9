"""All secrets here are invented. Tokens are put together from pieces, so that no scanner takes them for real."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.perception.masking import MASK, masked, masked_event, masked_passages
from domain.events import Attachment, Event, Mention, Modality
from domain.media import Passage

NOISE = "a8Kq2ZxL0pWm4RtY7vBn3CdE9fGh1JsU5iOo"
SECRETS = [
    "the password is «hunter2», I'll rotate it by Friday",
    "Password: «swordfish»",
    "The wifi password is «correcthorse».",
    "the password for the staging db is «Tr0ub4dor&3» if you need it",
    "I changed the password to «Winter2026!»",
    'password is "«open sesame now»"',
    "user admin pw «s3cretPass»",
    "DB_PASSWORD=«letmein» npm start",
    '{"password": "«letmein»"}',
    "*Password:* «Qwerty123»",
    "My password is «four five six seven».",
    "the PIN is «4821», the door code «7731»",
    "服务器密码是«Abc12345»，我周五前改掉",
    "密碼：«swordfish»",
    "wifi密码«88886666»",
    "后台密码改成了«Zx!9900»了",
    "密码是«一二三四五六»",
    "验证码 «583920»",
    "金鑰是 «9f8e7d6c5b4a39281706»",
    "the API key is «9f8e7d6c5b4a39281706f5e4d3c2b1a0»",
    f"AWS_SECRET_ACCESS_KEY=«{NOISE}/x+Y»",
    f"apiKey: «{NOISE}»",
    f"use «{'xox'}b-1234567890-{NOISE}» for the bot",
    f"用这个«{'sk'}-proj-{NOISE}»就行",
    f"«{'gh'}p_{NOISE}»",
    f"«{'AK'}IAIOSFODNN7EXAMPLE»",
    f"https://api.telegram.org/«bot123456789:{'AA'}{NOISE}»/getMe",
    f"curl -H 'Authorization: Bearer «{NOISE}»'",
    "Authorization: Basic «YWRtaW46YWRtaW4=»",
    f"use «{'LT'}AIab12cd34ef56» for now",
    f"«{'ey'}JhbGciOiJIUzI1NiJ9.{NOISE}.{NOISE}»",
    "postgres://app:«p@ss1»@db.example.com/main",
    f"https://example.com/cb?access_token=«{NOISE}»&page=2",
    f"https://hooks.slack.com/{'services'}/«T000/B000/{NOISE}»",
    f"here: «-----BEGIN RSA {'PRIVATE'} KEY-----\n{NOISE}\n-----END RSA PRIVATE KEY-----» thanks",
    f"token: «{NOISE * 20}» there",
    "PGPASSWORD=«madeup123» psql",
    "DB_PASS=«letmein» SSHPASS=«madeup123» DB_PASSWORD_PROD=«madeup123»",
    "dbPassword=«madeup123» dbPass: «madeup123» --password=«harbor»",
    "pass: «madeup123»",
    "user admin pass «madeup123»",
    "password -> «madeup123», pw => «madeup123», password (staging): «madeup123»",
    "<password>«harbor»</password>",
    "mysql -u root -p«madeup123» shop",
    "`sshpass -p '«made up»' ssh db`, redis-cli -h db -a «madeup» ping",
    "curl https://example.com/a -s -u ana@example.com:«madeup» | jq",
    "CREATE USER app IDENTIFIED BY '«harbor»';",
    "the password for the staging db server at work is «madeup123»",
    "the password I set yesterday is «madeup123» and the old password should be «Madeup!9»",
    "Password: «harbor»",
    "the password is «sunshine».",
    "the passphrase is «correct-horse-battery»",
    "测试库的密码暂时是«88886666»，密码我改成了«madeup123»",
    "密碼（測試環境）：«madeup123»，密码 → «madeup123»",
    "密码跟上次一样还是«madeup123»",
    "密码是«admin»",
    f"Linear «{'lin'}_api_{NOISE}», Jira «{'ATA'}TT3xFfGF0{NOISE}-_{NOISE}=A1B2C3D4», «{'github'}_pat_11{NOISE}»",
    f"JIRA_API_TOKEN=«{NOISE}» githubToken: «{NOISE}» SECRET_KEY_BASE=«{NOISE}»",
    "card «4111 1111 1111 1111», exp 12/28",
    "card#«4111111111111111»",
    "pay with «5555-5555-5555-4444».",
    "«3782 822463 10005» is the Amex",
    "卡号«6212345678900000003»请查收",
    "卡號 «４１１１１１１１１１１１１１１１»",
    "It's «4111, 1111, 1111, 1111».",
]
ORDINARY = [
    "I'll reset the password by Friday",
    "The password is wrong. The password is expired. Password reset: tomorrow",
    "the password is in 1Password, and the pw: @Priya has it",
    "Reset the admin password: Priya\n修改密码：Priya\nship #4111111111111111",
    "The password is case-sensitive. the password is elsewhere. My password is rubbish. The password is complex, sorry",
    "The admin password is out-of-date. Her password is Priya's. The password was terrible! The password is HUGE",
    "密码是case-sensitive，密碼是 mandatory。密码是2024年改的，密码过期的日期是20260312",
    "first pass: Friday. pass: 1200, fail: 3. Please pass utf8mb4 to it. BYPASS=true, compass: north2026",
    "PASSWORD_MIN_LENGTH=1024 showPassword=false password = getPassword() PWD=/home/ana/shop",
    "the password for the account that we made for the launch is on the wiki",
    "the password on the account that Tom set up in March is 2026-launch-notes material",
    "mkdir -p build2026; ssh -p2222 db; mysql -u root -p shop; docker run -p8080:80 -u 1000:1000 web",
    "mongo is down, so run mkdir -p data and start mysql with docker run -p3306:3306",
    "curl -u $USER:$TOKEN, as identified by Tom; monkey=a8Kq2ZxL0pWm",
    "Can you change the password to something longer?",
    "password reset emails fail for 2FA users, see AUTH-1234",
    "password must be 12+ characters; password: 8 characters at least",
    "move the password 2026-03-12 review",
    "https://example.com/password-reset/v2?user=1234",
    "the key is consistency, the token is valid for 3600 seconds",
    "key: Q3-roadmap-2026, max_tokens=4096, token 2026-03-12T10:00",
    "I'll pin the 2026 plan",
    "我周五前把密码改掉，密码是什么？密码忘了",
    "密码3天后过期，密钥下周一轮换，密码是一样的",
    "order 4111111111111111, 订单号：4111111111111111",
    "4111 1111 1111 1112 fails the check, and 1773064440.000012 is a time",
    "fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8 and 550e8400-e29b-41d4-a716-446655440000",
    "call +49 151 1234 5678, 13800138000 or (415) 555-0132",
    "https://acme.slack.com/archives/C0123/p1773064440000012 and http://localhost:8080/a@b",
    "sk-learn-pipeline-for-2026-forecasts, task-1234567890123456789, npm_config_registry_override",
]


@pytest.mark.parametrize("marked", SECRETS)
def test_a_secret_is_masked_and_nothing_around_it(marked):
    pieces = marked.replace("»", "«").split("«")

    assert masked("".join(pieces)) == MASK.join(pieces[::2])


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_chat_is_untouched(text):
    assert masked(text) == text


def test_links_transcripts_and_file_links_are_masked_and_mentions_still_stand_in_the_text():
    link, priya = "https://app:hunter2@example.com", Mention("@Priya Nair", "slack:U1")
    file = Attachment("F1", Modality.VOICE, source=f"https://f.example/a?t={'xox'}e-{NOISE}", transcript="pw: hunter2")
    text, mentions = f"password: x9@tom {link} @Priya Nair log in", (Mention("@tom", None), priya)

    event = masked_event(
        Event("c", "1", None, datetime.now(UTC), text, mentions=mentions, links=(link,), attachments=(file,))
    )

    assert "hunter2" not in repr(event)
    assert (event.mentions, event.attachments[0].source) == ((priya,), "https://f.example/a")


def test_a_secret_in_the_passage_after_its_label_is_masked():
    texts = ["Password:", "hunter2", f"-----BEGIN {'PRIVATE'} KEY-----", NOISE, "-----END PRIVATE KEY-----", "Sign in"]

    passages = masked_passages([Passage(text) for text in texts])

    assert [passage.text for passage in passages] == ["Password:", MASK, MASK, MASK, MASK, "Sign in"]


@given(st.lists(st.sampled_from(["password", "密码", " is ", ":", " ", "\n", '"', "4111 ", "a1", "://", "@", "key"])))
def test_masking_only_takes_away(pieces):
    text = "".join(pieces)
    kept = masked(text).split(MASK)

    assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.DOTALL)
