"""Loads an operator's module of tools."""

import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from tools.registry import TOOLS
from tools.tool import Tool


class BadTools(Exception):
    """The message says what is wrong with the module."""


def with_own_tools(source: str) -> Mapping[str, Tool]:
    """The built-in tools and those of `source`, which is a `.py` file or a module's name."""
    name = source
    if source.endswith(".py"):
        file = Path(source).expanduser().resolve()
        if not file.is_file():
            raise BadTools(f"there is no file {file}")
        name = file.stem
        sys.path.append(str(file.parent))  # last, so that its neighbours can't shadow our own modules
    try:
        with redirect_stdout(sys.stderr):  # standard output may be carrying a protocol
            module = import_module(name)
    except Exception as error:
        raise BadTools(f"can't load {source}: {''.join(traceback.format_exception_only(error))}") from None
    if own := {each.name: each for each in vars(module).values() if isinstance(each, Tool)}:
        return {**TOOLS, **own}
    raise BadTools(f"{name}, found at {module.__file__}, has no function marked @own_tool")
