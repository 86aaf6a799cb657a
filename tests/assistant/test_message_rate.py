import pytest

from db.access.rate_limits import message_limits
from db.principals import Guest
from db.refusal import Refusal
from tests.support.chat import EMILY, WANG

LIMITS = message_limits(per_minute=2, per_day=100)


def test_the_limit_follows_the_person_across_conversations_and_names_itself(chat_as):
    chat_as(EMILY, message_limits=LIMITS).say("hello", "hello")
    with pytest.raises(Refusal) as caught:
        chat_as(EMILY, message_limits=LIMITS).say("hello")
    assert "limit of 2 messages" in caught.value.sentence("en")
    assert chat_as(WANG, message_limits=LIMITS).say("你好").reply


def test_signing_in_again_gives_a_guest_no_new_allowance(chat_as):
    chat_as(Guest(1, "first"), message_limits=LIMITS).say("hello", "hello")
    with pytest.raises(Refusal, match="too_many_messages"):
        chat_as(Guest(1, "second"), message_limits=LIMITS).say("hello")
