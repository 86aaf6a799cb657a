"""Each feature through each interface, on a small shop and a large one, with the built-in model."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import httpx2
from playwright.async_api import Page

from benchmarks import pages
from benchmarks.report import Table
from benchmarks.script import PER_ROUND, conversation_of
from benchmarks.served import Installation, token_of
from benchmarks.shop import LARGE, ROWS, SMALL, customer_id, numbers_of, scratch_home, write_file
from db.transfer import Kind

_RUNS = 3
_PASSWORD = "only for this benchmark"
_STAFF_PAGES = {  # each with something that only it shows
    "Work orders": ".work-order-row",
    "Refunds": "[class*=st-key-refund-]",
    "Traces": ".trace-row",
    "Overview": ".tile",
    "Inbox": ".inbox-row",
}
_STAFF_QUESTIONS = ("今天有哪些加急工单还没处理", "what's open for the customer with phone 13800000007")


class Stopwatch:
    def __init__(self) -> None:
        self.ms: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, feature: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.ms[feature].append(1000 * (time.perf_counter() - started))


def run() -> Iterator[Table]:
    small, large = _measure(SMALL), _measure(LARGE)
    yield Table(
        "Features, median ms",
        ["", f"{SMALL:,} orders", f"{LARGE:,} orders"],
        [[feature, median(small.ms[feature]), median(large.ms[feature])] for feature in small.ms],
    )


def _measure(orders: int) -> Stopwatch:
    timing = Stopwatch()
    with scratch_home(orders) as home:
        installation = Installation(home)
        installation.run("staff", "add", "Ada", stdin=_PASSWORD)
        key = installation.run("keys", "add", "erp").split()[-1]
        _terminal(installation, timing)
        with installation.serving() as url, httpx2.Client(base_url=f"{url}/api", timeout=60) as client:
            _api(client, key, timing)
            asyncio.run(_browser(url, timing))
            _during_import(installation, client, timing)
    return timing


def _terminal(installation: Installation, timing: Stopwatch) -> None:
    def turn_times(*who: str, lines: list[str]) -> list[float]:
        printed = installation.run("chat", *who, "--json", stdin="\n".join(lines))
        return [json.loads(line)["elapsed_ms"] for line in printed.splitlines()]

    for serial in range(PER_ROUND):
        lines = [turn.say for turn in conversation_of(serial)]
        timing.ms["Terminal: a turn"] += turn_times("--customer", customer_id(serial), lines=lines)
    timing.ms["Terminal: a staff search"] = turn_times("--staff", "Ada", lines=[*_STAFF_QUESTIONS] * _RUNS)
    with timing("Terminal: export all orders"):
        installation.run("export", Kind.ORDERS, "--output", "orders.csv")
    with timing("Terminal: backup"):
        installation.run("backup", "backup.db")


def _api(client: httpx2.Client, key: str, timing: Stopwatch) -> None:
    for serial in range(PER_ROUND, 2 * PER_ROUND):
        _converse(client, serial, timing, "API: a turn")
    headers = {"Authorization": f"Bearer {key}"}
    for first in range(1000, 1000 + 200 * _RUNS, 200):
        rows = [row for serial in range(first, first + 200) for row in ROWS[Kind.ORDERS](serial)]
        with timing("API: upsert 1,000 orders"):
            client.post("/records/orders", json={"rows": rows}, headers=headers).raise_for_status()
        with timing("API: 100 changed refunds"):
            client.get("/refunds", headers=headers).raise_for_status()
        with timing("API: metrics"):
            client.get("/metrics", headers=headers).raise_for_status()


def _converse(client: httpx2.Client, serial: int, timing: Stopwatch, feature: str) -> None:
    headers, action = {"Authorization": f"Bearer {token_of(serial)}"}, None
    chat = client.post("/conversations", headers=headers).json()["id"]
    for turn in conversation_of(serial):
        message = {"text": turn.say, "seen_action_id": action and action["id"]}
        with timing(feature):
            response = client.post(f"/conversations/{chat}/messages", json=message, headers=headers)
        action = response.raise_for_status().json()["action"]


def _during_import(installation: Installation, client: httpx2.Client, timing: Stopwatch) -> None:
    file, serial = write_file(Kind.ORDERS, 50_000, installation.home), 100
    feature = "API: a turn during an import"
    with installation.start("import", Kind.ORDERS, file) as importing:
        while importing.poll() is None:
            _converse(client, serial := serial + 1, timing, feature)
            time.sleep(0.1)
    timing.ms["API: the slowest of those turns"] = [max(timing.ms[feature])]


async def _browser(url: str, timing: Stopwatch) -> None:
    async with pages.chromium() as browser:
        for serial in range(2 * PER_ROUND, 2 * PER_ROUND + _RUNS):
            with timing("Browser: sign in and open the chat, uncached"):
                page = await pages.open_chat(browser, url, serial)
            for turn in conversation_of(serial):
                timing.ms["Browser: a turn"].append(await pages.say(page, turn.say))
            await page.context.close()
        page = await pages.new_page(browser)
        await page.goto(f"{url}/sign-in/staff")
        await page.locator("input[name=name]").fill("Ada")
        await page.locator("input[name=password]").fill(_PASSWORD)
        await page.locator("button.primary").click()
        await page.locator(".turn").first.wait_for()
        for serial in range(_RUNS):
            await _staff_desk(page, serial, timing)


async def _staff_desk(page: Page, serial: int, timing: Stopwatch) -> None:
    async def shows(selector: str) -> None:
        await page.wait_for_function("selector => document.querySelector(selector)", arg=selector)

    for title, selector in _STAFF_PAGES.items():
        await pages.drawn(page)
        with timing(f"Browser: {title}"):
            await page.get_by_role("link", name=title).dispatch_event("click")
            await shows(selector)
    await page.get_by_role("link", name="Work orders").click()
    for text, feature in (("cracked", "a word"), (numbers_of(serial)["ticket"], "a number"), ("", None)):
        await pages.drawn(page)
        await page.get_by_label("Search").fill(text)
        count = await page.get_by_test_id("stCaptionContainer").last.inner_text()
        started = time.perf_counter()
        await page.get_by_label("Search").press("Enter")
        await page.wait_for_function("count => !document.body.innerText.includes(count)", arg=count)
        if feature:
            timing.ms[f"Browser: find work orders by {feature}"].append(
                1000 * (time.perf_counter() - started)
            )
    await page.get_by_role("link", name="Chat").click()
    await shows(".turn")
