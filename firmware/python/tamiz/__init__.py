"""Screens health messages in English and Spanish, offline.

    >>> import tamiz
    >>> engine = tamiz.Engine()
    >>> engine.screen("Zoloft gives me nausea")["flags"]["ade"]["flagged"]
    True

Use a result to order a queue that people read. A message that is not flagged may still report harm, and one that is
`unreadable` has not been understood at all.
"""

from tamiz import _native
from tamiz._engine import Engine
from tamiz._result import Result

__all__ = ["Engine", "Result"]
__version__ = _native.VERSION
