from assistant.models.provider import ProviderModel
from db.desk.review import SELECTIONS, answered_turns, rate
from db.desk.statistics import daily_figures, refunds_by_status
from seed_data import SHOP
from tests.support.chat import AGENT, EMILY, WANG
from tests.support.desk import attempt
from tests.support.scripted_provider import ScriptedProvider, http_error, say


def test_ratings_failures_and_misses_reach_the_traces_and_the_overview(sample_shop, chat_as):
    with ScriptedProvider(say("Hello! How can I help?"), http_error(401)) as provider:
        emily = chat_as(EMILY, model=ProviderModel(provider.settings()))
        greeted, failed = emily.say("hello"), emily.say("Where is SO20240006?")
    wang = chat_as(WANG)
    missed = wang.say("😀")
    wang.say("转人工")
    chat_as(AGENT).say("查订单SO20240001")
    attempt(sample_shop, rate, EMILY, emily.id, greeted.turn_id, True)
    attempt(sample_shop, rate, EMILY, emily.id, failed.turn_id, False)

    with sample_shop.read() as session:
        listed = {each: [turn.id for turn in answered_turns(session, each, 0, 9)] for each in SELECTIONS}
        *earlier, today = daily_figures(session, SHOP, 7)
        assert sum(refunds_by_status(session).values()) == 22
    assert len(listed.pop("all")) == 5
    assert listed == {
        "failed": [failed.turn_id],
        "thumbs_down": [failed.turn_id],
        "unanswered": [missed.turn_id],
    }
    assert (today.conversations, today.self_served, today.thumbs_up, today.thumbs_down) == (2, 1, 1, 1)
    assert (today.model_calls, today.tokens) == (2, 110)
    assert [day.conversations for day in earlier] == [0] * 6


def test_no_one_rates_anothers_reply(sample_shop, chat_as):
    emily, wang = chat_as(EMILY), chat_as(WANG)
    turn_id = emily.say("hello").turn_id
    codes = {attempt(sample_shop, rate, WANG, chat.id, turn_id, False) for chat in (emily, wang)}
    assert codes == {"no_such_conversation"}
