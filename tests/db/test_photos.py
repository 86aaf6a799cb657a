import io

import pytest
from PIL import Image

from assistant.models.provider import ProviderModel
from db.photos import MAX_PHOTO_BYTES, clean_photos, photos_of, read_photo
from db.records import Records
from db.refusal import Refusal
from tests.support.chat import AGENT, EMILY, WANG
from tests.support.desk import photo
from tests.support.scripted_provider import ScriptedProvider, say


def send_photo(chat, text=""):
    *_, done = chat.manager.follow(chat.manager.send(chat.principal, chat.id, text, chat.card_id, [photo()]))
    return done.answer


def photos_on(database, kind, number):
    with database.read() as session:
        records = Records(session, AGENT)
        return list(photos_of(records, getattr(records, kind)(number)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_stored_upright_and_without_its_location(kind):
    [jpeg] = clean_photos([photo(kind)])
    image = Image.open(io.BytesIO(jpeg))
    assert (image.format, image.size, dict(image.getexif())) == ("JPEG", (48, 64), {})
    assert b"taken at home" not in jpeg


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (lambda: [b"<svg onload=alert(1)>"], "not_a_photo"),
        (lambda: [photo("GIF")], "not_a_photo"),
        (lambda: [photo(size=(800, 800))[:1500]], "not_a_photo"),
        (lambda: [bytes(MAX_PHOTO_BYTES + 1)], "photo_too_large"),
        (lambda: [photo()] * 5, "too_many_photos"),
    ],
)
def test_other_files_are_refused(files, code):
    with pytest.raises(Refusal, match=code):
        clean_photos(files())


def test_a_photo_joins_the_work_order_in_focus_and_only_its_owner_and_staff_see_it(sample_shop, chat_as):
    chat = chat_as(EMILY)
    chat.say("status of ticket WO20240002")
    answer = send_photo(chat)
    assert "WO20240002" in answer.reply
    assert photos_on(sample_shop, "work_order", "WO20240002") == answer.photo_ids
    with sample_shop.read() as session:
        seen = [bool(read_photo(Records(session, each), *answer.photo_ids)) for each in (EMILY, AGENT, WANG)]
    assert seen == [True, True, False]


def test_a_photo_sent_during_a_request_waits_for_the_refund(sample_shop, chat_as):
    chat = chat_as(EMILY)
    chat.say("status of ticket WO20240004", "I want a refund for order SO20240006")
    photo_ids = send_photo(chat).photo_ids
    receipt = chat.say("the box arrived crushed", "yes")
    assert photos_on(sample_shop, "refund", receipt.trace.steps[0].result["refund_no"]) == photo_ids
    assert photos_on(sample_shop, "work_order", "WO20240004") == []


def test_a_photo_waits_for_a_number_when_nothing_is_in_focus(sample_shop, chat_as):
    chat = chat_as(EMILY)
    photo_ids = send_photo(chat).photo_ids
    assert "attached" in chat.say("WO20240002").reply
    assert photos_on(sample_shop, "work_order", "WO20240002") == photo_ids


def test_no_photo_reaches_the_model(chat_as):
    with ScriptedProvider(then=say("Thank you.")) as provider:
        chat = chat_as(EMILY, model=ProviderModel(provider.settings()))
        [photo_id] = send_photo(chat).photo_ids
        assert provider.requests == []
        send_photo(chat, "here is another for WO20240002")
    assert all(isinstance(message["content"], str) for message in provider.requests[0]["messages"])
    assert not any(part in provider.raw[0] for part in (photo_id.encode(), b"base64"))
