"""Drives the web app in Chromium."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.served import token_of

# Timed inside the page, so that the driver's own delays don't count.
_TIME_NEXT_TURN = """() => {
  const before = document.querySelectorAll('.turn').length
  window.answered = new Promise(done => addEventListener('keydown', key => {
    new MutationObserver((_, observer) => {
      if (document.querySelectorAll('.turn').length > before && !document.querySelector('.typing')) {
        observer.disconnect()
        done(performance.now() - key.timeStamp)
      }
    }).observe(document.body, {childList: true, subtree: true})
    setTimeout(() => done(null), 60000)
  }, {once: true, capture: true}))
}"""


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=path, args=quiet)


async def new_page(browser: Browser) -> Page:
    # Every page shares this machine's cores, and without a graphics card an animation takes a whole one.
    context = await browser.new_context(locale="en-US", reduced_motion="reduce")
    return await context.new_page()


async def open_chat(browser: Browser, url: str, serial: int) -> Page:
    page = await new_page(browser)
    await page.goto(f"{url}/sign-in/link?token={token_of(serial)}")
    await page.locator(".welcome").wait_for()
    await drawn(page)
    return page


async def drawn(page: Page) -> None:
    await page.locator("[data-test-script-state=notRunning]").wait_for()


async def say(page: Page, text: str) -> float | None:
    """Milliseconds from Enter until the whole answer is on screen, or None if it never came."""
    box = page.get_by_test_id("stChatInputTextArea")
    await box.fill(text)
    await page.evaluate(_TIME_NEXT_TURN)
    await box.press("Enter")
    return await page.evaluate("window.answered")
