"""A number as it is shown. The page's numbers.js follows the same rules.

Every number is rounded once, from the table's own value, and a tie goes away from zero as it does
in a spreadsheet.
"""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: float, kind: str) -> str:
    """`kind` is that of a method's `Column`. A missing value is empty."""
    if not math.isfinite(value):
        return ""
    if kind == "probability" and not 0.01 <= value <= 0.99:
        return ">0.99" if value > 0.99 else "<0.01"
    if kind in ("effect", "probability"):
        return f"{_fixed(value, 2):f}"
    if kind == "share":
        return f"{100 * _fixed(value, 2):.0f}%"
    if kind == "count" or abs(value) >= 100:
        return f"{_fixed(value, 0):,}"
    if kind == "small" and value == 0:
        return "~0"
    digits = Context(2 if kind == "small" else 3, ROUND_HALF_UP)
    rounded = digits.plus(Decimal(value)).normalize()
    return f"{rounded:e}" if 0 < abs(value) < 0.001 else f"{rounded:f}"


def _fixed(value: float, places: int) -> Decimal:
    rounded = _EXACT.quantize(Decimal(float(value)), Decimal(10) ** -places)
    return rounded if rounded else abs(rounded)
