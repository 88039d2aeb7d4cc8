"""Times the calls of the Python module, and pingouin's for the same work.

usage: python_calls.py SEED

A time is the least CPU time, over all threads, of several rounds.
"""

import math
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import deciban
import numpy as np
import pandas as pd
import pingouin

SCALE = math.sqrt(0.5)


def microseconds(work: Callable[[], Any], items: int) -> float:
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 0.5 and len(times) < 1000):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1e6 * min(times) / items


def shown(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def row(
    name: str, items: int, ours: Callable[[], Any], theirs: Callable[[], Any] | None = None, target: float | str = ""
) -> None:
    own, peer = microseconds(ours, items), ""
    if theirs:
        assert np.allclose(ours(), theirs(), rtol=1e-3), f"{name}: the results differ"
        peer = shown(microseconds(theirs, items))
    print(f"| {name} | {shown(own)} | {target} | {peer} |", flush=True)


def figures(random: np.random.Generator) -> None:
    t, n = random.uniform(0.1, 5, 100_000), random.integers(10, 200, 100_000)
    cases = list(zip(t[:300].tolist(), n[:300].tolist()))
    row(
        "`ttest(t=, n=).bf10`",
        len(cases),
        lambda: [deciban.ttest(t=t, n=n).bf10 for t, n in cases],
        lambda: [pingouin.bayesfactor_ttest(t, n, paired=True, r=SCALE) for t, n in cases],
        target=2,
    )
    row("The same for an element of an array", t.size, lambda: deciban.ttest(t=t, n=n).ln_bf10, target=0.3)
    row("`ttest(t=, n=).posterior`", len(cases), lambda: [deciban.ttest(t=t, n=n).posterior for t, n in cases])
    correlations = [(t / math.sqrt(t * t + n), n) for t, n in cases]
    row(
        "`correlation(r=, n=).bf10`",
        len(cases),
        lambda: [deciban.correlation(r=r, n=n, scale=1).bf10 for r, n in correlations],
        lambda: [pingouin.bayesfactor_pearson(r, n) for r, n in correlations],
    )
    counts = [(round(n * (1 + r) / 2), n) for r, n in correlations]
    row(
        "`binomial(successes=, trials=).bf10`",
        len(cases),
        lambda: [deciban.binomial(successes=k, trials=n).bf10 for k, n in counts],
        lambda: [pingouin.bayesfactor_binom(k, n) for k, n in counts],
    )
    table = pd.DataFrame({"test": "ttest", "t": t, "n": n})
    row("`batch`, for a row of a DataFrame", len(table), lambda: deciban.batch(table))


def data(random: np.random.Generator, size: int) -> None:
    x, y = random.normal(size=(2, size))
    row(
        f"`ttest(x, y).t`, two arrays of {size:,}",
        1,
        lambda: deciban.ttest(x, y).t,
        lambda: pingouin.ttest(x, y)["T"].item(),
    )
    row("The same for `bf10` alone", 1, lambda: deciban.ttest(x, y).bf10)


def runs(random: np.random.Generator, folder: str) -> None:
    plan = deciban.plan(aql=1e-7, rql=5e-7)
    run, measured, kept = plan.start(), plan.start(within="3.2V,3.4V"), plan.start(record=f"{folder}/run.jsonl")
    values = random.uniform(3.25, 3.35, 1000).tolist()
    row("`observe(passed=)`", len(values), lambda: [run.observe(passed=True) for _ in values], target=0.5)
    row("`observe(value=)`", len(values), lambda: [measured.observe(value=value) for value in values], target=0.5)
    row("`observe(passed=)` with a record", len(values), lambda: [kept.observe(passed=True) for _ in values])
    assert run.verdict is measured.verdict is kept.verdict is None
    row("`plan(aql=0.01, rql=0.05)`", 1, lambda: deciban.plan(aql=0.01, rql=0.05))
    row("`simulate`, 10,000 t tests", 1, lambda: deciban.simulate("ttest", effect=0.5, n=40))


def main(seed: str) -> None:
    random = np.random.default_rng(int(seed))
    print("| Call | deciban, µs | Target, µs | pingouin, µs |\n|---|---|---|---|")
    figures(random)
    for size in (30, 1_000_000):
        data(random, size)
    with tempfile.TemporaryDirectory() as folder:
        runs(random, folder)


if __name__ == "__main__":
    main(sys.argv[1])
