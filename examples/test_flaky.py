"""A pytest test that repeats a flaky check until its failure rate is shown to be below a limit.

usage: pytest test_flaky.py
"""

import random
from collections.abc import Callable

import deciban

# A check that fails 5% of the time gets through at most 1 time in 100. One that fails 0.5% of
# the time is turned down just as rarely.
PLAN = deciban.plan(aql="0.5%", rql="5%", alpha="1%", beta="1%")


def assert_rarely_fails(check: Callable[[], bool]) -> None:
    with PLAN.start() as run:
        while run.observe(passed=check()) is None:
            pass
    assert run.verdict == "accept", run


def test_the_link_comes_up() -> None:
    noise = random.Random(1)

    def link_comes_up() -> bool:
        """Stands in for your own check. It fails 1 time in 1,000."""
        return noise.random() >= 0.001

    assert_rarely_fails(link_comes_up)
