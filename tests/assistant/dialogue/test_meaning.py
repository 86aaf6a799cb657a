import pytest

import seed_data
from db.principals import Customer, Staff
from prompts import LANGUAGES, load, say
from tests.support.chat import AGENT, EMILY, WANG, tools_called

ASKS_FOR_A_PERSON = [
    "人工",
    "轉人工",
    "怎么还不转人工",
    "再不转人工我就投诉了",
    "你说的话我听不懂，转人工",
    "不要机器人，要人工",
    "可以的话帮我转人工",
    "agent",
    "why don't you transfer me to a human",
    "I don't want to talk to a robot, get me a person",
    "I don't know if it shipped. Let me speak to someone",
    "Cancel SO20240004 and get me a human",
]
DOES_NOT = [
    "不用转人工",
    "别给我转人工啊",
    "我不是要人工",
    "转人工没用，你帮我查快递",
    "人工客服几点上班",
    "刚才人工客服说今天发货的",
    "Please don't transfer me to an agent",
    "no human needed, where's my refund",
    "are you a human?",
    "if this isn't fixed I'll want to talk to a manager",
]


def test_a_plain_request_for_a_person_hands_off_even_in_the_middle_of_a_refund(chat_as):
    for text in ASKS_FOR_A_PERSON:
        assert "transfer_to_human" in tools_called(chat_as(EMILY).say("I want to return SO20240002", text)), (
            text
        )


def test_a_negated_conditional_or_passing_mention_of_a_person_does_not(chat_as):
    for text in DOES_NOT:
        assert "transfer_to_human" not in tools_called(chat_as(EMILY).say(text)), text


def test_negations_conditions_and_questions_propose_nothing(chat_as):
    for text in [
        "Can I cancel SO20240004? I ordered it by mistake",
        "please don't cancel SO20240004",
        "I might return the kettle, it's too small",
        "If it's broken when it arrives, refund SO20240006",
        "我没说要退款",
        "SO20240004太慢了，不发货就给我退了",
    ]:
        assert chat_as(EMILY).say(text).proposal is None, text


def test_asking_whether_an_order_can_be_cancelled_gets_an_offer_that_a_yes_takes_up(chat_as):
    chat = chat_as(EMILY)
    assert "can still be cancelled" in chat.say("can I cancel SO20240004?").reply
    assert "reason" in chat.say("yes").reply


def test_urging_with_no_work_order_proposes_a_late_delivery_one(chat_as):
    arguments = chat_as(Customer("C1014")).say("帮我加急").proposal.arguments
    assert (arguments["category"], arguments["order_no"]) == ("late_delivery", "SO20240089")


def test_gibberish_is_no_greeting_and_a_second_miss_offers_a_person(chat_as):
    chat = chat_as(WANG)
    assert chat.say("哦豁哈撒").trace.is_unanswered
    assert chat.say("zzzxq").choices == [say("en", "dialogue.choice.human")]
    assert tools_called(chat.say("yes")) == ["transfer_to_human"]


def test_a_no_with_nothing_waiting_is_accepted(chat_as):
    assert chat_as(EMILY).say("no").reply == say("en", "dialogue.nothing_declined")


def test_staff_can_narrow_their_own_list(chat_as):
    answer = chat_as(Staff("Daniel Reed")).say(
        "Which work orders are assigned to me?", "only the urgent ones"
    )
    assert answer.trace.steps[0].arguments == {"assignee": "Daniel Reed", "priority": "high"}


def test_staff_naming_a_customer_never_get_the_order_in_focus(chat_as):
    assert tools_called(chat_as(AGENT).say("查订单SO20240019", "王小雨的订单")) == []


def starters():
    for persona in seed_data.PERSONAS.values():
        principal = Customer(persona.customer_id) if persona.customer_id else Staff(persona.name)
        yield pytest.param(principal, persona.starters, id=persona.key)
    for language in LANGUAGES:
        page = next(each for each in load(f"{language}/page").values() if "staff_starters" in each)
        yield pytest.param(WANG if language == "zh" else EMILY, page["starters"].splitlines(), id=language)
        yield pytest.param(AGENT, page["staff_starters"].splitlines(), id=f"staff-{language}")


@pytest.mark.parametrize(("principal", "texts"), list(starters()))
def test_every_starter_gets_a_result_or_records_to_choose_from(chat_as, principal, texts):
    for text in texts:
        answer = chat_as(principal).say(text)
        assert answer.trace.steps, text
        assert all(step.result["success"] for step in answer.trace.steps), text
        assert answer.cards or answer.choices, text


def test_asking_whether_the_order_in_focus_can_come_back_gets_its_own_answer(chat_as):
    answer = chat_as(EMILY).say("check SO20240010", "can I still return it?")
    assert "past the 30-day return window" in answer.reply
    assert "submit_refund_request" not in tools_called(answer)


def test_a_question_about_changing_an_address_gets_the_policy_and_an_offer(chat_as):
    chat = chat_as(WANG)
    answer = chat.say("发货了还能改地址吗")
    assert (tools_called(answer), answer.proposal) == (["query_policy"], None)
    assert "地址" not in chat.say("查订单SO20240001").caption
