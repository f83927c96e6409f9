import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.extractors.llm.logs import LEFT_OUT, without_long_logs

OUTPUT = {
    "python": '  File "/srv/app/pay.py", line {n}, in charge\n    return gateway.charge(order)\n           ^^^^^^^',
    "java": "\tat org.acme.pay.Gateway.charge(Gateway.java:{n})",
    "dotnet": "   at Acme.Pay.Gateway.Charge(Order order) in C:\\src\\Gateway.cs:line {n}",
    "node": "    at async charge (/srv/app/pay.js:{n}:11)\n    at /srv/app/index.js:3:1",
    "ruby": "\tfrom /srv/app/pay.rb:{n}:in `charge'",
    "go": "main.(*Gateway).Charge(0xc000{n})\n\t/srv/app/pay.go:{n} +0x1d",
    "rust": "  {n}: acme::pay::charge\n             at ./src/pay.rs:{n}:5",
    "php": "#{n} /srv/app/Pay.php(12): Gateway->charge()",
    "levels": "2026-03-09 10:00:{n},123 [main] INFO 支付网关 connected",
    "maven": "[INFO] Building module {n}",
    "syslog": "Mar  9 10:00:{n} web1 sshd[812]: Connection closed",
    "access": '10.0.0.{n} - - [09/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 502 12',
    "json": '{{"level":"info","msg":"retry {n}"}}',
}
PROSE = {
    "pasted chat": "[09/03/2026, 10:00:{n}] Ana: I'll send part {n}",
    "transcript": "00:10:{n} Ana: I will fix the ERROR page",
    "schedule": "at 10:{n} Tom opens the doors (side entrance)",
    "shifts": "from 9.00 to 10:{n}",
    "list": "  {n}: call the venue",
    "tickets": "#{n} Tom to fix the login error",
    "table": "2026-03-{n} | Send invoice | Priya",
    "chinese": "{n}. 小王周五前修复 ERROR 日志",
}


def repeated(line):
    return "\n".join(line.format(n=n) for n in range(10, 40))


@pytest.mark.parametrize("kind", OUTPUT)
def test_output_keeps_its_ends_and_the_prose_around_it_and_says_what_is_missing(kind):
    output = repeated(OUTPUT[kind])
    lines, text = output.split("\n"), f"It fails:\n{output}\nTom, can you look?\n{output}\n我周五前修好"
    short = [*lines[:2], f"[{len(lines) - 4} lines of log left out]", *lines[-2:]]
    assert without_long_logs(text).split("\n") == ["It fails:", *short, "Tom, can you look?", *short, "我周五前修好"]


@pytest.mark.parametrize("kind", PROSE)
def test_what_people_wrote_line_by_line_is_kept(kind):
    assert without_long_logs(repeated(PROSE[kind])) == repeated(PROSE[kind])


def test_the_cause_in_the_middle_of_a_trace_is_kept():
    frames, cause = repeated(OUTPUT["java"]), "Caused by: java.net.ConnectException: refused"
    assert cause in without_long_logs(f"{frames}\n{cause}\n{frames}")


@given(st.lists(st.sampled_from([OUTPUT["java"], OUTPUT["maven"], "", *PROSE.values()]), max_size=40))
def test_every_line_is_either_shown_or_counted(lines):
    lines = "\n".join(lines).format(n=12).split("\n")
    shown = without_long_logs("\n".join(lines)).split("\n")
    assert sum(int(row[1:].split()[0]) if LEFT_OUT.fullmatch(row) else 1 for row in shown) == len(lines)
