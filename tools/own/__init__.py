"""Tools that an operator adds, from a module of their own. This is all that such a module imports."""

from tools.own.declaring import Context, Decline, own_tool
from tools.rows import Number, OwnWords

__all__ = ["Context", "Decline", "Number", "OwnWords", "own_tool"]
