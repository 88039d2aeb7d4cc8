"""Bayes factors, and sequential tests that stop as soon as the evidence suffices.

The functions are the commands of the program `deciban`, their arguments are its options, and the
attributes of their results are its JSON fields.

>>> import deciban
>>> round(deciban.binomial(successes=62, trials=100).bf10, 4)
2.2136
>>> run = deciban.plan(aql=0.01, rql=0.05).start(lot="A17")
>>> while run.observe(passed=True) is None:
...     pass
>>> run.verdict, run.n
('accept', 55)
"""

from ._analysis import Analyses, Analysis
from ._commands import (
    Plan,
    SavedPlan,
    batch,
    binomial,
    compare,
    correlation,
    history,
    load_plan,
    normal,
    plan,
    proportions,
    replay,
    run,
    simulate,
    start,
    ttest,
    variances,
    watch,
)
from ._deciban import VERSION as __version__
from ._errors import ArgumentError, Error
from ._result import Fields, Result
from ._run import Run

__all__ = [
    "Analyses",
    "Analysis",
    "ArgumentError",
    "Error",
    "Fields",
    "Plan",
    "Result",
    "Run",
    "SavedPlan",
    "__version__",
    "batch",
    "binomial",
    "compare",
    "correlation",
    "history",
    "load_plan",
    "normal",
    "plan",
    "proportions",
    "replay",
    "run",
    "simulate",
    "start",
    "ttest",
    "variances",
    "watch",
]
