"""Many live browser sessions on one server. Chromium runs on the same machine, and takes its share of it."""

import asyncio
import time
from collections.abc import Iterator

from playwright.async_api import Browser, Page

from benchmarks.pages import chromium, open_chat, say
from benchmarks.provider import running_provider
from benchmarks.report import Table, Target, percentile
from benchmarks.script import conversation_of
from benchmarks.served import Installation
from benchmarks.shop import scratch_home

_MODEL_MS = 1000
_EVERY_SECONDS = 10
_SESSIONS = 30
_ALONE = 4  # sessions, one after another


def run() -> Iterator[Table | Target]:
    with running_provider() as provider, scratch_home() as home:
        endpoint = provider.endpoint()
        endpoint.set_delay(_MODEL_MS)
        with Installation(home, endpoint).serving() as url:
            results = asyncio.run(_measure(url))

    alone, crowd = ([ms for ms in times if ms is not None] for times in results)
    lost = [times.count(None) for times in results]
    yield Table(
        f"Browser sessions, with a {_MODEL_MS:,} ms model",
        ["Sessions", "Turns", "Median, ms", "Slowest, ms", "Unanswered"],
        [
            [count, len(times), percentile(times, 50), max(times), errors]
            for count, times, errors in zip((1, _SESSIONS), (alone, crowd), lost, strict=True)
        ],
    )
    title = f"p95 with {_SESSIONS} browser sessions, ms"
    yield Target(title, percentile(crowd, 95), "one", percentile(alone, 95), 2, sum(lost))


async def _measure(url: str) -> tuple[list[float | None], list[float | None]]:
    async with chromium() as browser:
        await _alone(browser, url, _SESSIONS + _ALONE)  # warms the server up
        alone = [ms for place in range(_ALONE) for ms in await _alone(browser, url, _SESSIONS + place)]
        pages = [await open_chat(browser, url, serial) for serial in range(_SESSIONS)]
        crowd = await asyncio.gather(*(_in_crowd(page, serial) for serial, page in enumerate(pages)))
    return alone, [ms for times in crowd for ms in times]


async def _alone(browser: Browser, url: str, serial: int) -> list[float | None]:
    page = await open_chat(browser, url, serial)
    times = [await say(page, turn.say) for turn in conversation_of(serial)]
    await page.context.close()
    return times


async def _in_crowd(page: Page, serial: int) -> list[float | None]:
    started, times = time.monotonic(), []
    for count, turn in enumerate(conversation_of(serial)):
        await asyncio.sleep(started + (count + serial / _SESSIONS) * _EVERY_SECONDS - time.monotonic())
        times.append(await say(page, turn.say))
    return times
