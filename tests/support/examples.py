"""The code examples in the docs, so that tests run what readers read."""

import re
from pathlib import Path

_DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    text = (_DOCS / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
