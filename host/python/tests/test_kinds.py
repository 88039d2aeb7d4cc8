"""Each kind of plan, designed and carried out."""

import math
from pathlib import Path
from typing import Any

import deciban
import numpy as np
import pytest


def test_a_finite_lot(assert_same: Any) -> None:
    plan = deciban.plan(aql=0.01, rql=0.05, lot_size=500)
    assert_same(plan, "plan --aql 1% --rql 5% --lot-size 500")
    with plan.start(record="a.jsonl") as run:
        while run.observe(passed=True) is None:
            pass
    assert (run.verdict, run.n) == ("accept", plan.table[0].accept_from)
    assert run.ln_bf10 == pytest.approx(math.log(math.comb(475, run.n) / math.comb(495, run.n)))
    assert_same(run, "replay a.jsonl")


def test_measurements(assert_same: Any) -> None:
    plan = deciban.plan(aql=0.01, rql=0.05, distribution="normal", within=(3.2, 3.4), sigma=0.01)
    assert_same(plan, "plan --aql 1% --rql 5% --distribution normal --within 3.2,3.4 --sigma 0.01")
    values = [3.31, 3.29, 3.305, 3.315, 3.297]
    with plan.start(record="a.jsonl") as run:
        assert [run.observe(value=value) for value in values] == [None] * 4 + ["accept"]
    assert (run.mean, run.sd) == pytest.approx((np.mean(values), np.std(values, ddof=1)))
    assert_same(run, "replay a.jsonl")
    assert deciban.run(plan, values).verdict == "accept"


def test_events(assert_same: Any) -> None:
    plan = deciban.plan(mtbf=(2000, 1000), alpha=0.1, beta=0.1)
    assert_same(plan, "plan --mtbf 2000,1000 --alpha 10% --beta 10%")
    with pytest.raises(KeyboardInterrupt), plan.start(record="a.jsonl") as run:
        assert run.observe(failures=0, exposure=4000.5) is None
        assert (run.n, run.to_accept) == pytest.approx((4000.5, 4397 - 4000.5), abs=1)
        refused: dict[str, Any]
        for refused in ({"passed": True}, {"failures": 0, "trials": 400}, {"failures": 0, "exposure": -1}):
            with pytest.raises(deciban.Error, match="`exposure`"):
                run.observe(**refused)
        raise KeyboardInterrupt
    run = plan.start(record="a.jsonl", resume=True)
    assert run.observe(failures=0, exposure=400) == "accept"
    assert run.ln_bf10 == pytest.approx(-4400.5 * (1 / 1000 - 1 / 2000))
    assert_same(run, "replay a.jsonl")
    assert deciban.run(plan, failures=[3, 4], exposure=[200.5, 100]).verdict == "reject"
    with pytest.raises(deciban.Error, match="`exposure` needs a plan"):
        deciban.plan(aql=0.01, rql=0.05).start().observe(failures=0, exposure=400)
    assert_same(deciban.plan(events=True, aql=0.5, rql=1), "plan --events --aql 0.5 --rql 1")


def test_a_line(assert_same: Any) -> None:
    plan = deciban.plan(aql=0.01, rql=0.05, false_alarm_every=10_000)
    assert_same(plan, "plan --aql 1% --rql 5% --false-alarm-every 10000")
    results, cusum, expected = np.random.default_rng(5).random(1000) > 0.05, 0.0, []
    for n, passed in enumerate(results, 1):
        cusum = max(0, cusum + math.log(95 / 99 if passed else 5))
        if cusum >= math.log(plan.bf10):
            cusum = 0
            expected.append(n)
    with plan.start(keep_going=True) as run:
        alarms = [n for n, passed in enumerate(results, 1) if run.observe(passed=passed) == "alarm"]
    assert alarms == expected == [alarm.n for alarm in run.alarms] and len(alarms) > 3
    assert deciban.run(plan, results, pass_=True, fail=False).n == expected[0]


def test_a_plan_that_weighs_evidence() -> None:
    run = deciban.plan(h0=0.5, h1="beta(1,1)", max_n=100).start()
    # BF10 is 2**n / (n + 1), which passes 10 at 7.
    assert [run.observe(passed=True) for _ in range(7)] == [None] * 6 + ["h1"]
    run.report("run.html")
    assert "deciban.plan(h0=0.5" in Path("run.html").read_text()
