"""Chat Completions streams as real servers send them, and history as they want it back."""

import pytest

from assistant.models.interface import AssistantMessage, ToolCall, ToolMessage, UserMessage
from tests.support.scripted_provider import Plain, chunks, delta, say

QUESTION = UserMessage("Where is A1?")
A1, A2 = '{"id":"A1"}', '{"id":"A2"}'
ONE, TWO = [("a", "lookup", A1)], [("a", "lookup", A1), ("b", "lookup", A2)]
SIGNATURE = {"google": {"thought_signature": "c2ln"}}


def entry(name=None, arguments=None, **fields):
    return {**fields, "function": {"name": name, "arguments": arguments}}


def streamed(*entries, ending="tool_calls"):
    return chunks(*(delta(tool_calls=[each]) for each in entries), delta(ending))


def summary(reply):
    return [(each.id, each.name, each.arguments) for each in reply.calls]


def send_back(chat, reply):
    chat.provider.add(say("Done."))
    chat.ask(QUESTION, reply, *(ToolMessage(each.id, "{}") for each in reply.calls))
    return chat.sent[-1]["messages"][2]


def test_deltas_without_an_index_continue_the_latest_call(rig):
    step = streamed(entry("lookup", A1[:4], id="a"), entry(None, A1[4:]), entry("lookup", A2, id="b"))
    assert summary(rig(step).ask()) == TWO


def test_interleaved_deltas_without_an_index_are_matched_by_id(rig):
    opening = entry("lookup", id="a"), entry("lookup", id="b")
    assert summary(rig(streamed(*opening, entry(None, A1, id="a"), entry(None, A2, id="b"))).ask()) == TWO


def test_interleaved_deltas_are_matched_by_index(rig):
    opening = entry("lookup", id="a", index=0), entry("lookup", id="b", index=1)
    assert summary(rig(streamed(*opening, entry(None, A1, index=0), entry(None, A2, index=1))).ask()) == TWO


def test_a_new_id_with_a_name_opens_a_call_under_a_reused_index(rig):
    step = streamed(entry("lookup", A1, id="a", index=0), entry("lookup", A2, id="b", index=0))
    assert summary(rig(step).ask()) == TWO


def test_empty_values_neither_overwrite_nor_open_a_call(rig):
    rest = entry(None, A1, id="", index=0), entry("", "", id="", index=1)
    assert summary(rig(streamed(entry("lookup", id="a", index=0), *rest)).ask()) == ONE


@pytest.mark.parametrize("later_id", ["a", None])
def test_a_name_repeated_in_every_delta_is_set_once(rig, later_id):
    rest = [entry("lookup", piece, id=later_id, index=0) for piece in (A1[:4], A1[4:], "")]
    assert summary(rig(streamed(entry("lookup", id="a", index=0), *rest)).ask()) == ONE


@pytest.mark.parametrize("indexes", [(0, 0), (1, 2), (None, None)])
def test_nameless_fragments_with_fresh_ids_continue_the_call(rig, indexes):
    rest = entry("", A1[:4], id="x", index=indexes[0]), entry("", A1[4:], id="y", index=indexes[1])
    assert summary(rig(streamed(entry("lookup", id="a", index=0), *rest)).ask()) == ONE


def test_every_entry_of_a_chunk_is_read(rig):
    entries = [entry("lookup", A1[:4], id="a", index=0), entry(None, A1[4:], index=0)]
    assert summary(rig(chunks(delta("tool_calls", tool_calls=entries))).ask()) == ONE


@pytest.mark.parametrize("fields", [{}, {"id": ""}, {"index": 0}, {"id": "same"}])
def test_calls_get_distinct_ids_that_pair_with_their_results(rig, fields):
    chat = rig(streamed(entry("lookup", A1, **fields), entry("lookup", A2, **fields)))
    reply = chat.ask()
    assert [each.arguments for each in reply.calls] == [A1, A2]
    ids = [each["id"] for each in send_back(chat, reply)["tool_calls"]]
    assert len(set(ids) - {""}) == 2


def test_an_id_that_recurs_in_a_later_round_is_replaced(rig):
    chat = rig(streamed(entry("lookup", A1, id="lookup:0")), streamed(entry("lookup", A2, id="lookup:0")))
    first = chat.ask()
    [second] = chat.ask(QUESTION, first, ToolMessage("lookup:0", "{}")).calls
    assert second.arguments == A2
    assert second.id not in ("", "lookup:0")


def test_chunks_without_choices_give_only_usage(rig):
    usage = {"prompt_tokens": 90, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 64}}
    opening = {"choices": [], "prompt_filter_results": [{}]}
    chat = rig(chunks(opening, delta("stop", content="Hi"), {"choices": [], "usage": usage}))
    assert chat.ask().text == "Hi"
    assert (chat.usage.input_tokens, chat.usage.cached_tokens, chat.usage.output_tokens) == (90, 64, 7)


def test_running_usage_on_every_chunk_is_counted_once(rig):
    first, last = ({"usage": {"prompt_tokens": 9, "completion_tokens": n}} for n in (1, 2))
    chat = rig(chunks(delta(content="H") | first, delta("stop", content="i") | last))
    chat.ask()
    assert (chat.usage.input_tokens, chat.usage.output_tokens) == (9, 2)


def test_filter_chunks_without_a_delta_keep_the_finish_reason(rig):
    verdict = {"choices": [{"content_filter_results": {}, "finish_reason": None}]}
    assert rig(chunks(verdict, delta("stop", content="Hi"), verdict)).ask().text == "Hi"


def test_a_filter_verdict_after_the_finish_chunk_still_counts(rig):
    verdict = {"choices": [{"finish_reason": "content_filter"}]}
    assert rig(chunks(delta("stop", content="Hi"), verdict)).failure().cause == "moderation"


@pytest.mark.parametrize("ending", ["stop", "a_reason_of_its_own"])
def test_calls_count_whatever_the_finish_reason_says(rig, ending):
    assert summary(rig(streamed(entry("lookup", A1, id="a"), ending=ending)).ask()) == ONE


@pytest.mark.parametrize(
    ("ending", "cause", "requests"),
    [
        ("length", "truncated", 1),
        ("model_context_window_exceeded", "truncated", 1),
        ("sensitive", "moderation", 1),
        ("content_filter", "moderation", 1),
        ("network_error", "server", 3),
        (None, "cut_stream", 3),
    ],
)
def test_no_call_is_returned_from_a_reply_that_ended_badly(rig, monkeypatch, ending, cause, requests):
    monkeypatch.setattr("time.sleep", lambda _: None)
    chat = rig(then=streamed(entry("lookup", A1, id="a"), ending=ending))
    assert (chat.failure().cause, chat.usage.requests, chat.shown) == (cause, requests, [])


def test_a_refusal_is_moderation(rig):
    assert rig(chunks(delta("stop", refusal="I can't help."))).failure().cause == "moderation"


@pytest.mark.parametrize(
    ("sent", "stored"),
    [(None, "{}"), (" ", "{}"), ({"id": "单1"}, '{"id":"单1"}'), ('{"id":"A', '{"id":"A')],
)
def test_arguments_become_a_string_and_are_never_repaired(rig, sent, stored):
    assert rig(streamed(entry("lookup", sent, id="a"))).ask().calls[0].arguments == stored


def test_a_server_that_ignores_streaming_is_understood(rig):
    message = {
        "content": "Looking.",
        "tool_calls": [entry("lookup", A1, id="a"), entry("lookup", A2, id="b")],
    }
    reply = rig(Plain(200, {"choices": [{"message": message, "finish_reason": "tool_calls"}]})).ask()
    assert (reply.text, summary(reply)) == ("Looking.", TWO)


def test_a_character_split_between_packets_arrives_whole(rig):
    event = 'data: {"choices":[{"delta":{"content":"好\u2028的"},"finish_reason":"stop"}]}\n\n'.encode()
    assert rig(chunks(*(bytes([byte]) for byte in event))).ask().text == "好\u2028的"


@pytest.mark.parametrize("broken", ['{"id":"A', "[1]", '"text"', "", '{"n":NaN}', "[" * 5000], ids=len)
def test_history_holds_only_json_objects_as_arguments(rig, broken):
    replayed = send_back(rig(), AssistantMessage(calls=(ToolCall("a", "lookup", broken),)))
    assert replayed["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize("name", ["reasoning_content", "reasoning"])
def test_reasoning_is_hidden_and_goes_back_under_the_name_it_came_by(rig, name):
    asking = delta("tool_calls", tool_calls=[entry("lookup", A1, id="a")])
    chat = rig(chunks(delta(**{name: "I should "}), delta(**{name: "look."}), asking))
    reply = chat.ask()
    assert (chat.shown, reply.text) == ([], "")
    replayed = send_back(chat, reply)
    assert replayed.keys() == {"role", "content", "tool_calls", name}
    assert replayed[name] == "I should look."


def test_a_signature_in_a_delta_of_its_own_goes_back_on_its_call(rig):
    chat = rig(
        streamed(entry("lookup", A1, id="a"), {"extra_content": SIGNATURE}, entry("lookup", A2, id="b"))
    )
    assert [each.get("extra_content") for each in send_back(chat, chat.ask())["tool_calls"]] == [
        SIGNATURE,
        None,
    ]


def test_a_message_of_only_calls_has_empty_content(rig):
    assert send_back(rig(), AssistantMessage(calls=(ToolCall("a", "lookup", A1),)))["content"] == ""
