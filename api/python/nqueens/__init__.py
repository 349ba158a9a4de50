"""Counts the ways to put n queens on an n by n board so that none attacks another.

>>> import nqueens
>>> nqueens.count(12)
14200
>>> nqueens.count(8, queens=[(3, 3), (4, 1)])
2
>>> next(nqueens.solutions(8))
(0, 4, 7, 5, 2, 6, 1, 3)

n runs from 0 to 32. Rows and columns count from 0, at the top left. A function gives the whole,
exact answer or raises an exception. Any number of threads may call these functions at once.
"""

from . import _native
from ._board import Board, Solution
from ._functions import count, count_unique, estimate, list_devices, merge, solutions
from ._records import (Confirmed, Machine, Report, Run, Status, Verification, WrongUnit, report,
                       status, verify)
from ._reports import Device, Estimate, Progress

__version__: str = _native.version

__all__ = ["Board", "Confirmed", "Device", "Estimate", "Machine", "Progress", "Report", "Run",
           "Solution", "Status", "Verification", "WrongUnit", "count", "count_unique", "estimate",
           "list_devices", "merge", "report", "solutions", "status", "verify"]
