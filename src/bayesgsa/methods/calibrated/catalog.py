"""The default method's options."""

from bayesgsa.core.method_record import Method, Option

_ROTATIONS = Option(
    "rotations", int, 1000, "Draws from the sample null.", minimum=100, maximum=1_000_000
)
_CORRELATION = Option(
    "correlation",
    float,
    0.2,
    "The correlation assumed within a set, for a table of gene effects.",
    minimum=0,
    maximum=0.9,
)

METHODS = (
    Method("calibrated", "bayesgsa.methods.calibrated.method:run", (_ROTATIONS, _CORRELATION)),
)
