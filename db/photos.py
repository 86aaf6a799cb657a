"""Customers' photos: cleaned on the way in, scoped like any record, and never shown to a model."""

import io
import secrets
from collections.abc import Sequence

from sqlalchemy import Select, or_, select, update

from db.database import Session
from db.principals import Staff
from db.records import Records
from db.refusal import Refusal
from db.scope import owns_refund, owns_work_order
from db.tables import Conversation, Photo, Refund, WorkOrder
from db.work_orders import add_log

MAX_PHOTO_BYTES = 10_000_000
MAX_PHOTOS_A_MESSAGE = 4
PHOTO_SUFFIXES = ("jpg", "jpeg", "png", "webp")
_MAX_PHOTOS_A_CONVERSATION = 20
_MAX_PIXELS = 64_000_000
_LONGEST_SIDE = 2048


def clean_photos(files: Sequence[bytes]) -> list[bytes]:
    """Redraws each as a JPEG, which leaves its location and all other metadata behind."""
    if len(files) > MAX_PHOTOS_A_MESSAGE:
        raise Refusal("too_many_photos", limit=MAX_PHOTOS_A_MESSAGE, per="message")
    return [_redraw(file) for file in files]


def add_photos(session: Session, conversation: Conversation, jpegs: Sequence[bytes]) -> list[str]:
    if not jpegs:
        return []
    earlier = session.scalars(select(Photo.id).where(Photo.conversation_id == conversation.id)).all()
    if len(earlier) + len(jpegs) > _MAX_PHOTOS_A_CONVERSATION:
        raise Refusal("too_many_photos", limit=_MAX_PHOTOS_A_CONVERSATION, per="conversation")
    photos = [Photo(id=secrets.token_hex(16), conversation_id=conversation.id, jpeg=jpeg) for jpeg in jpegs]
    session.add_all(photos)
    return [photo.id for photo in photos]


def attach_photos(records: Records, conversation_id: str, record: WorkOrder | Refund) -> int:
    """Attaches the conversation's waiting photos, and returns how many there were."""
    work_order = record if isinstance(record, WorkOrder) else records.work_order_of(record)
    is_waiting = (
        Photo.conversation_id == conversation_id,
        Photo.work_order_id.is_(None),
        Photo.refund_id.is_(None),
    )
    links = {
        "work_order_id": work_order.id if work_order else None,
        "refund_id": record.id if isinstance(record, Refund) else None,
    }
    count = records.session.connection().execute(update(Photo).where(*is_waiting).values(links)).rowcount
    if count and work_order:
        add_log(records, work_order, "photos_added")
    return count


def photos_of(records: Records, record: WorkOrder | Refund) -> Sequence[str]:
    """A refund's photos include those on any work order about the same order."""
    if isinstance(record, WorkOrder):
        is_on_it = Photo.work_order_id == record.id
    else:
        same_order = (
            WorkOrder.order_id == record.order_id if record.order_id else WorkOrder.id == record.work_order_id
        )
        is_on_it = or_(
            Photo.refund_id == record.id, Photo.work_order_id.in_(select(WorkOrder.id).where(same_order))
        )
    return records.session.scalars(_in_scope(records).where(is_on_it).order_by(Photo.created_at)).all()


def read_photo(records: Records, photo_id: str) -> bytes | None:
    return records.session.scalar(
        _in_scope(records).with_only_columns(Photo.jpeg).where(Photo.id == photo_id)
    )


def _in_scope(records: Records) -> Select[str]:
    principal = records.principal
    if isinstance(principal, Staff):
        return select(Photo.id)
    return select(Photo.id).where(
        or_(
            Photo.conversation_id.in_(select(Conversation.id).where(Conversation.owner == principal.key)),
            Photo.work_order_id.in_(select(WorkOrder.id).where(owns_work_order(principal))),
            Photo.refund_id.in_(select(Refund.id).where(owns_refund(principal))),
        )
    )


def _redraw(file: bytes) -> bytes:
    from PIL import Image, ImageOps  # only the web app needs it

    too_large = Refusal(
        "photo_too_large", megabytes=MAX_PHOTO_BYTES // 10**6, megapixels=_MAX_PIXELS // 10**6
    )
    if len(file) > MAX_PHOTO_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(file), formats=("JPEG", "PNG", "WEBP")) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise too_large
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("not_a_photo") from None
    canvas, jpeg = Image.new("RGB", upright.size, "white"), io.BytesIO()
    canvas.paste(upright, mask=upright)
    canvas.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()
