"""Small steps that the staff desk's tests share."""

import io
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from db.refusal import Refusal

GPS_TAG, ORIENTATION_TAG = 0x8825, 0x0112


def attempt(database, change, *arguments, **keywords):
    """Returns the refusal's code, or None if the change went through."""
    try:
        with database.write() as session:
            change(session, *arguments, **keywords)
    except Refusal as refusal:
        return refusal.code
    return None


def at_once(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))


def latest(chat):
    return chat.manager.answers(chat.principal, chat.id)[-1]


def photo(kind="JPEG", size=(64, 48)):
    """As a phone takes it: on its side, and with the place where it was taken."""
    exif, file = Image.Exif(), io.BytesIO()
    exif[GPS_TAG], exif[ORIENTATION_TAG] = {1: "N", 2: (31.0, 14.0, 0.0)}, 6
    Image.new("RGB", size, "teal").save(file, kind, exif=exif, comment=b"taken at home")
    return file.getvalue()
