"""A generated shop of any size, in which every customer has the same five orders.

A record's number holds its customer's serial, so one scripted conversation fits any customer. Even serials
are Chinese and odd ones English.
"""

import csv
import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

import seed_data
from db import migrations
from db.database import Database
from db.policies import import_policies
from db.transfer import Kind, import_file
from prompts import LANGUAGES
from seed_data import SHOP

SMALL, LARGE = 10_000, 1_000_000  # orders
CACHE = platformdirs.user_cache_path("deskhand-benchmarks")
POLICIES = Path(seed_data.__file__).with_name("policies")
SERIAL = re.compile(r"(?<=SO|WO|RF|SF)\d{7}(?=\d)", re.IGNORECASE)

_MOST_CASES = 100_000  # only this many customers have a work order, a refund and tracking events
_ORDERS = {  # status, days ago, and the item in each language
    "kettle": ("delivered", 9, "玻璃电热水壶", "Glass Electric Kettle"),
    "blender": ("delivered", 14, "便携榨汁机", "Portable Blender"),
    "lamp": ("delivered", 6, "护眼台灯", "LED Desk Lamp"),
    "pot": ("shipped", 3, "珐琅铸铁锅", "Enameled Dutch Oven"),
    "fryer": ("paid", 1, "空气炸锅", "Air Fryer"),
}
_NAMES = {
    "zh": ("王李张刘陈杨黄赵周吴", ("小雨", "建国", "思远", "雅婷", "浩然", "子涵", "晓燕")),
    "en": (("Emily ", "Omar ", "Grace ", "Luis ", "Hannah "), ("Carter", "Okafor", "Novak", "Singh")),
}


def language_of(serial: int) -> str:
    return LANGUAGES[serial % 2]


def customer_id(serial: int) -> str:
    return f"C{serial}"


def numbers_of(serial: int) -> dict[str, str]:
    orders = {name: f"SO{serial:07d}{place}" for place, name in enumerate(_ORDERS, start=1)}
    return orders | {"ticket": f"WO{serial:07d}1", "refund": f"RF{serial:07d}1", "parcel": f"SF{serial:07d}4"}


@contextmanager
def scratch_home(orders: int | None = SMALL) -> Iterator[Path]:
    """A data folder to spoil, with a copy of the shop unless `orders` is None."""
    (CACHE / "classifier").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as folder:
        home = Path(folder)
        (home / "cache").symlink_to(CACHE / "classifier")
        if orders:
            shutil.copyfile(_cached(orders), home / "deskhand.db")
        yield home


def write_file(kind: Kind, orders: int, folder: Path) -> Path:
    customers = orders // len(_ORDERS)
    count = customers if kind is Kind.ORDERS else min(customers, _MOST_CASES)
    path = folder / f"{kind}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(next(ROWS[kind](0))))
        writer.writeheader()
        writer.writerows(row for serial in range(count) for row in ROWS[kind](serial))
    return path


def _cached(orders: int) -> Path:
    """Built through the importer, and again when the schema, this file or the week changes."""
    sources = [Path(__file__), *sorted(Path(migrations.__file__).parent.glob("versions/*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]
    path = CACHE / f"shop-{orders}-{datetime.now(SHOP.zone):%G%V}-{digest}.db"
    if not path.exists():
        for stale in CACHE.glob(f"shop-{orders}-*"):
            stale.unlink()
        with TemporaryDirectory(dir=CACHE) as folder:
            draft = Path(folder, "draft.db")
            with closing(Database.at(draft)) as database:
                for kind in ROWS:
                    import_file(database, SHOP, kind, write_file(kind, orders, Path(folder)))
                import_policies(database, POLICIES)
            draft.rename(path)
    return path


def _ago(days: int, serial: int) -> str:
    return f"{datetime.now(SHOP.zone) - timedelta(days=days, minutes=serial % 600):%Y-%m-%d %H:%M}"


def _pick(serial: int, chinese: str, english: str) -> str:
    return chinese if language_of(serial) == "zh" else english


def _orders(serial: int) -> Iterator[dict[str, object]]:
    first, second = _NAMES[language_of(serial)]
    numbers = numbers_of(serial)
    for name, (status, days, *item) in _ORDERS.items():
        has_left = status != "paid"
        yield {
            "order_no": numbers[name],
            "customer_id": customer_id(serial),
            "customer_name": first[serial // 2 % len(first)] + second[serial // 20 % len(second)],
            "phone": f"138{serial:08d}",
            "email": f"c{serial}@example.com",
            "address": _pick(serial, f"上海市徐汇区桂香路{serial}号", f"{serial} Alder Street, Portland, OR"),
            "status": status,
            "item": _pick(serial, *item),
            "quantity": 1,
            "unit_price": "89.00",
            "total_paid": "89.00",
            "refunded": "0.00",
            "currency": _pick(serial, "CNY", "USD"),
            "created_at": _ago(days, serial),
            "carrier": _pick(serial, "顺丰速运", "SF Express") if has_left else "",
            "tracking_no": numbers[name].replace("SO", "SF") if has_left else "",
            "estimated_delivery": _ago(-8, 0)[:10] if status == "shipped" else "",
            "delivered_at": _ago(days - 3, serial) if status == "delivered" else "",
        }


def _tracking(serial: int) -> Iterator[dict[str, object]]:
    for days, status, *words in (
        (2, "picked_up", "快件已揽收", "Picked up by the carrier"),
        (1, "in_transit", "快件已到达转运中心", "Arrived at the sorting hub"),
    ):
        yield {
            "tracking_no": numbers_of(serial)["parcel"],
            "at": _ago(days, serial),
            "status": status,
            "location": _pick(serial, "杭州", "Reno"),
            "description": _pick(serial, *words),
        }


def _work_orders(serial: int) -> Iterator[dict[str, object]]:
    yield {
        "work_order_id": numbers_of(serial)["ticket"],
        "customer_id": customer_id(serial),
        "order_no": numbers_of(serial)["kettle"],
        "title": _pick(serial, "电热水壶壶身有裂纹", "Kettle arrived cracked"),
        "description": _pick(
            serial, "壶身有一道裂纹，装水会渗漏。", "It has a crack down one side and leaks."
        ),
        "status": "processing" if serial < 2000 else ("pending", "completed", "closed", "closed")[serial % 4],
        "priority": "normal" if serial % 7 else "high",
        "assignee": _pick(serial, "陈静", "Daniel Reed"),
        "created_at": _ago(4, serial),
    }


def _logs(serial: int) -> Iterator[dict[str, object]]:
    yield {
        "work_order_id": numbers_of(serial)["ticket"],
        "at": _ago(3, serial),
        "operator": _pick(serial, "陈静", "Daniel Reed"),
        "action": _pick(serial, "受理", "Accepted"),
        "note": _pick(serial, "已核对照片，确认壶身破损。", "Checked the photos: the glass is cracked."),
        "visibility": "public",
    }


def _refunds(serial: int) -> Iterator[dict[str, object]]:
    yield {
        "refund_no": numbers_of(serial)["refund"],
        "order_no": numbers_of(serial)["blender"],
        "refund_type": "refund_only",
        "status": "requested" if serial < 2000 else "paid",
        "amount": "89.00",
        "currency": _pick(serial, "CNY", "USD"),
        "reason": _pick(serial, "无法充电", "Does not charge"),
        "created_at": _ago(1, serial),
    }


# In this order, each file refers only to those before it.
ROWS = {
    Kind.ORDERS: _orders,
    Kind.TRACKING: _tracking,
    Kind.WORK_ORDERS: _work_orders,
    Kind.WORK_ORDER_LOGS: _logs,
    Kind.REFUNDS: _refunds,
}
