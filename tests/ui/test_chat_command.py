import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from assistant.manager import Manager
from db.desk import inbox
from tests.support.chat import AGENT
from tests.support.scenes import ASK_FOR_REFUND, ASK_FOR_STATUS, TRUE_STATUS, new_refunds
from tests.support.scripted_provider import ScriptedProvider, http_error, say
from ui.cli import main

KEYS = "conversation_id reply intent answered_by model_calls tool_calls pending_action error elapsed_ms"


@pytest.fixture(autouse=True)
def _use_sample_shop(own_settings, home, sample_shop, monkeypatch):
    monkeypatch.setenv("DESKHAND_DATABASE_URL", sample_shop.engine.url.render_as_string(hide_password=False))


def run(*options, typed=""):
    return CliRunner().invoke(main, ["chat", *options], input=typed)


def ask(typed, *options, who=("--customer", "C2001")):
    result = run(*who, "--json", *options, typed=typed)
    assert result.exit_code == 0, result.output
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert all(list(line) == KEYS.split() for line in lines)
    return lines


def test_a_lookup_reports_its_reply_intent_and_calls():
    [line] = ask("Where is my order SO20240006?\n")
    assert "1Z1000000006" in line["reply"]
    assert (line["intent"], line["answered_by"], line["model_calls"]) == ("where_is_order", "builtin", 0)
    assert (line["pending_action"], line["error"]) == (None, None)
    [made] = line["tool_calls"]
    assert (list(made), made["arguments"]) == (["name", "arguments", "result"], {"order_no": "SO20240006"})
    assert (made["name"], made["result"]["success"]) == ("query_logistics", True)


def test_every_line_gets_one_line_even_if_blank_refused_or_unterminated():
    lines = ask(f"\n  \n{'x' * 4001}\nhi\rthere\n".encode() + b"\xff\xfe\nhello")
    errors = ["empty_message", "empty_message", "message_too_long", None, None, None]
    assert [line["error"] for line in lines] == errors
    assert "4,000" in lines[2]["reply"]
    assert all(line["reply"] for line in lines)
    assert len({line["conversation_id"] for line in lines}) == 1


def test_no_input_gives_no_output():
    assert ask("") == []


def test_a_unicode_line_separator_does_not_split_a_line():
    [line] = ask("Add a comment to ticket WO20240002: call me\u2028after five\n")
    assert "\u2028" in line["pending_action"]["arguments"]["comment"]


def test_a_failing_database_still_gets_each_line_its_answer(monkeypatch):
    monkeypatch.setattr(Manager, "send", lambda *_: 1 / 0)
    assert [line["error"] for line in ask("hello\nhello\n")] == ["turn_failed"] * 2


@pytest.mark.parametrize("yes", ["yes", "确认"])
def test_a_yes_confirms_the_pending_action_even_after_a_blank_line(sample_shop, yes):
    card, blank, receipt = ask(f"{ASK_FOR_REFUND}\n\n{yes}\n")
    assert list(card["pending_action"]) == ["id", "tool", "arguments", "details"]
    assert blank["pending_action"] == card["pending_action"]
    assert (receipt["intent"], receipt["pending_action"]) == ("confirm", None)
    assert receipt["tool_calls"][0]["result"]["refund_no"] == new_refunds(sample_shop)[0].refund_no


def test_tool_calls_are_masked():
    [line] = ask("Add a comment to ticket WO20240002: call me on 503-555-0101\n")
    assert line["tool_calls"][-1]["arguments"]["comment"] == "call me on [phone_1]"


def test_each_new_carries_nothing_from_line_to_line(sample_shop):
    lines = ask(f"{ASK_FOR_REFUND}\n\nyes\n", "--each-new")
    assert len({line["conversation_id"] for line in lines}) == 3
    assert (lines[1]["pending_action"], new_refunds(sample_shop)) == (None, [])


def test_a_resumed_conversation_keeps_its_card(sample_shop):
    [card] = ask(f"{ASK_FOR_REFUND}\n")
    [receipt] = ask("yes\n", "--conversation", card["conversation_id"])
    assert receipt["conversation_id"] == card["conversation_id"]
    assert len(new_refunds(sample_shop)) == 1


def test_staff_reach_any_record():
    [line] = ask(f"{ASK_FOR_STATUS}\n", who=("--staff", "Daniel Reed"))
    assert TRUE_STATUS in line["reply"]


def test_an_unknown_customer_or_someone_elses_conversation_exits_2():
    emilys = ask("hello\n")[0]["conversation_id"]
    for options, words in [
        (["--customer", "nobody\udcff"], "no customer nobody"),
        (["--customer", "C1001", "--conversation", emilys], "no conversation"),
        (["--staff", "Daniel Reed", "--conversation", emilys], "no conversation"),
        (["--customer", "C2001", "--conversation", ""], "no conversation"),
        (["--customer", "C2001", "--conversation", emilys, "--each-new"], "together"),
        (["--customer", "C2001", "--staff", "Daniel Reed"], "either"),
        ([], "either"),
    ]:
        result = run(*options, "--json", typed="hello\n")
        assert (result.exit_code, result.stdout) == (2, "")
        assert words in result.stderr


def test_the_environment_chooses_the_model(monkeypatch):
    with ScriptedProvider(http_error(503), say("Hello."), http_error(401)) as provider:
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        monkeypatch.setenv("DESKHAND_MODEL", "scripted")
        lines = ask("hello\nhello\n")
    assert [(line["answered_by"], line["model_calls"]) for line in lines] == [("model", 2), ("builtin", 1)]


def test_plain_output_states_the_facts_without_escape_codes():
    typed = f"{ASK_FOR_STATUS}\nAdd a comment to ticket WO20240002: call me \x1b]0;after five\a\n"
    output = run("--customer", "C2001", typed=typed).stdout
    assert output.startswith(TRUE_STATUS)
    assert "after five" in output
    assert "\x1b" not in output


def test_a_real_pipe_is_answered_line_by_line_in_utf8_whatever_the_locale():
    locale = {"LC_ALL": "C", "PYTHONIOENCODING": "gbk", "PYTHONUNBUFFERED": ""}
    with subprocess.Popen(
        [sys.executable, "-c", "from ui.cli import main; main()", "chat", "--customer", "C1001", "--json"],
        env=os.environ | locale | {"PYTHONPATH": str(Path(__file__).parents[2])},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdin.write("\ufeff帮我查一下WO20240001的工单状态\r\n".encode())
        process.stdin.flush()
        assert "处理中" in json.loads(process.stdout.readline())["reply"]
        rest, logs = process.communicate(b"\r\n", timeout=60)
    assert (process.returncode, json.loads(rest)["error"]) == (0, "empty_message")
    [logged] = map(json.loads, logs.splitlines())
    assert (logged["event"], logged["input"]) == ("turn", "帮我查一下WO20240001的工单状态")


def test_resuming_shows_what_staff_wrote_meanwhile(sample_shop):
    conversation_id = ask("I want a human\n")[0]["conversation_id"]
    with sample_shop.write() as session:
        inbox.claim(session, AGENT, conversation_id)
        inbox.reply(session, AGENT, conversation_id, "Hello Emily")
    printed = run("--customer", "C2001", "--conversation", conversation_id, typed="hi\n").stdout
    assert printed.count(f"{AGENT.name}: Hello Emily") == 1
