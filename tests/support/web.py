"""Runs the real command as a server, and drives its pages."""

import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

DESKHAND = [sys.executable, "-c", "from ui.cli import main; main()"]
DESKTOP = {"width": 1280, "height": 860}
PHONE = {"width": 390, "height": 780}


def deskhand(*arguments, stdin=""):
    done = subprocess.run(
        [*DESKHAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def running(*arguments, log, env=None):
    """Yields the address. The server must log no error."""
    command = [*DESKHAND, *arguments, "--port", "0"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=env) as server,
    ):
        try:
            line = server.stdout.readline()
            assert line, log.read_text()
            yield line.split()[-1]
        finally:
            server.kill()
    assert '"level": "error"' not in log.read_text(), log.read_text()


def pick_persona(page, url, key):
    page.goto(url)
    page.locator(f"button[value={key}]").click()


def send(page, text):
    """Types a message, and returns its turn once it is answered."""
    turns = page.locator(".turn")
    expect(page.locator(".welcome, .turn").first).to_be_visible()
    wait_until_drawn(page)
    before = turns.count()
    type_message(page, text)
    return answered(page, before + 1)


def type_message(page, text):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(text)
    box.press("Enter")


def answered(page, count):
    expect(page.locator(".turn")).to_have_count(count)
    expect(page.locator(".typing")).to_have_count(0)
    return page.locator(".turn").last


def wait_until_drawn(page):
    """Until then, a widget further down may be about to be replaced."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def button(within, label):
    """By its label, whatever icon stands before it."""
    page = getattr(within, "page", within)
    return within.locator("button:visible").filter(has=page.get_by_text(label, exact=True))


def sign_in(page, url, **fields):
    page.goto(url)
    for name, value in fields.items():
        page.locator(f"input[name={name}]").fill(value)
    page.locator("button.primary").click()
