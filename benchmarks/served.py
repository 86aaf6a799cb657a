"""The real `deskhand` command, run on a scratch data folder."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import jwt

from benchmarks.provider import Endpoint
from benchmarks.shop import customer_id
from seed_data import SHOP

DESKHAND = Path(sys.executable).with_name("deskhand")
_SECRET = secrets.token_hex(32)


@dataclass(frozen=True)
class Installation:
    home: Path
    endpoint: Endpoint | None = None  # None means the built-in model

    @property
    def environment(self) -> dict[str, str]:
        settings = {"home": self.home, "link_secret": _SECRET, "timezone": SHOP.zone}
        settings |= dict.fromkeys(("messages_per_minute", "messages_per_day", "requests_per_minute"), 10**6)
        environment = os.environ | {f"DESKHAND_{name.upper()}": str(each) for name, each in settings.items()}
        if self.endpoint:
            environment |= {"DESKHAND_MODEL": self.endpoint.model, "OPENAI_BASE_URL": self.endpoint.url}
        return environment

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        """In the data folder, so that it reads no `.env` of the developer's."""
        with (self.home / "log").open("a") as log:
            return subprocess.Popen(
                [DESKHAND, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                env=self.environment,
                cwd=self.home,
            )

    def run(self, *arguments: object, stdin: str = "") -> str:
        process = self.start(*arguments)
        printed, _ = process.communicate(stdin)
        if process.returncode:
            raise RuntimeError(f"deskhand {arguments[0]} failed: {(self.home / 'log').read_text()[-2000:]}")
        return printed

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Yields the address."""
        with self.start("serve", "--port", 0) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.kill()


def token_of(serial: int) -> str:
    return jwt.encode({"sub": customer_id(serial), "aud": "deskhand", "exp": int(time.time()) + 800}, _SECRET)
