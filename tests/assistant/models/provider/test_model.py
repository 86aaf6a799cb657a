import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant.models.interface import AssistantMessage, ToolMessage, Usage, UserMessage
from tests.support.scripted_provider import call, calls, chunks, cut, delta, http_error, say, stall

QUESTION = UserMessage("Where is A1?")


def test_text_streams_in_pieces_and_then_comes_whole(rig, api):
    chat = rig(say("您的订单已发货，明天到。"), api=api)
    assert chat.ask() == AssistantMessage("您的订单已发货，明天到。")
    assert chat.shown == ["您的订单已发", "货，明天到。"]


def test_parallel_calls_and_a_dependent_call_make_a_round_trip(rig, api):
    both = calls(call("lookup", id="A1"), call("lookup", id="A2"), text="Looking.")
    chat = rig(both, call("track", no="SF1"), say("In Wuhan."), api=api)
    history, usage, made = [QUESTION], Usage(), []
    while (reply := chat.ask(*history, usage=usage)).calls:
        made.append([(each.name, json.loads(each.arguments)) for each in reply.calls])
        history += [reply, *(ToolMessage(each.id, "{}") for each in reply.calls)]
    assert made == [[("lookup", {"id": "A1"}), ("lookup", {"id": "A2"})], [("track", {"no": "SF1"})]]
    assert reply.text == "In Wuhan."
    assert usage == Usage(requests=3, input_tokens=300, output_tokens=30)


def test_requests_share_one_connection(rig, api):
    chat = rig(say("One."), http_error(500), say("Two."), say("Three."), api=api)
    assert [chat.ask().text for _ in range(3)] == ["One.", "Two.", "Three."]
    assert len(chat.provider.connections) == 1


def test_threads_each_get_their_own_reply(rig):
    chat = rig(then=lambda body: say(f"You said {body['messages'][-1]['content']}"))
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(lambda n: chat.ask(UserMessage(str(n))).text, range(64)))
    assert replies == [f"You said {n}" for n in range(64)]


def test_closing_the_generator_hangs_up_on_the_provider(rig, api):
    chat = rig(stall("Hello"), say("Again."), api=api)
    stream = chat.stream(seconds=60)
    assert next(stream) == "Hello"
    stream.close()
    assert chat.provider.hung_up.wait(10)
    assert chat.ask().text == "Again."


@pytest.mark.parametrize("step", [stall(), stall(keep_alive=True), stall("Half a", keep_alive=True)])
def test_the_deadline_ends_a_stalled_stream(rig, api, step):
    chat = rig(step, api=api)
    assert chat.failure(seconds=0.4).cause == "timeout"
    assert chat.provider.hung_up.wait(10)


def test_the_deadline_covers_a_name_lookup_that_hangs(rig, monkeypatch):
    released = threading.Event()

    def hang(*_):
        released.wait(30)
        raise socket.gaierror

    chat = rig()
    monkeypatch.setattr(socket, "getaddrinfo", hang)
    assert chat.failure(seconds=0.1).cause == "timeout"
    released.set()


def test_nothing_is_sent_once_the_deadline_has_passed(rig):
    chat = rig(say("Still here."))
    assert chat.failure(seconds=-1).cause == "timeout"
    assert chat.usage.requests == 0
    assert chat.ask().text == "Still here."


def test_a_finished_reply_does_not_wait_for_the_server_to_close(rig):
    assert rig(chunks(delta("stop", content="Hi"), "[DONE]", ending="stall")).ask().text == "Hi"


@pytest.mark.parametrize("fault", [*map(http_error, (408, 409, 429, 500, 503)), cut()])
def test_a_passing_fault_is_retried_and_counted(rig, fault):
    chat = rig(fault, say("Fine."))
    assert chat.ask().text == "Fine."
    assert chat.usage.requests == 2


def test_there_are_two_retries_in_all(rig):
    chat = rig(then=http_error(500))
    assert chat.failure().cause == "server"
    assert chat.usage.requests == len(chat.sent) == 3


def test_nothing_is_retried_after_text_was_shown(rig, api):
    chat = rig(cut("It has"), api=api)
    assert chat.failure().cause == "cut_stream"
    assert chat.shown == ["It has"]


def test_half_a_call_is_discarded_before_the_retry(rig):
    half = delta(tool_calls=[{"index": 0, "id": "a", "function": {"name": "lookup", "arguments": '{"id'}}])
    reply = rig(chunks(half, ending="cut"), call("lookup", id="A1")).ask()
    assert [each.arguments for each in reply.calls] == ['{"id": "A1"}']


def test_a_reply_that_used_every_token_is_truncated_whatever_the_server_says(rig, api):
    assert rig(call("lookup"), max_output_tokens=10, api=api).failure().cause == "truncated"


def test_the_wait_that_the_provider_asks_for_is_kept(rig, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    in_seconds = http_error(429, headers={"Retry-After": "2"})
    in_milliseconds = http_error(429, headers={"Retry-After": "1", "retry-after-ms": "250"})
    rig(in_seconds, in_milliseconds, say("Fine.")).ask()
    assert waits == [2, 0.25]


@pytest.mark.parametrize(("wait", "seconds"), [("20", 60), ("4", 3)])
def test_a_wait_that_is_long_or_past_the_deadline_fails_at_once(rig, wait, seconds):
    assert rig(http_error(429, headers={"Retry-After": wait})).failure(seconds=seconds).cause == "rate_limit"


def test_importing_the_package_leaves_the_sdk_unloaded(pytestconfig):
    code = "import sys, assistant.models.provider; print({'openai', 'httpx2'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath).strip() == b"set()"
    )
