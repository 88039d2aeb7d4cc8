"""Plans, and runs that are fed unit by unit or from a log."""

import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import deciban
import numpy as np
import pandas as pd
import pytest

PLAN = deciban.plan(aql=0.01, rql=0.05)


def test_the_worked_plan(assert_same: Any) -> None:
    assert (PLAN.alpha, PLAN.beta, PLAN.asn_aql) == pytest.approx((0.0498, 0.0984, 81.4), rel=1e-3)
    assert [row.accept_from for row in PLAN.table[:3]] == [55, 95, 135]
    assert_same(PLAN, "plan --aql 1% --rql 5%")
    assert_same(
        deciban.plan(aql="1%", rql="5%", stages=[(50, 0, 3), (100, 3, 4)]), "plan --aql 1% --rql 5% --stages 50:0:3,100:3:4"
    )
    assert deciban.plan(below=0.001).max_n == 2995
    with pytest.raises(deciban.Error, match="`aql`.*% sign"):
        deciban.plan(aql=0.25, rql=0.5)


@pytest.mark.parametrize("seed", range(20))
def test_a_run_follows_the_table(seed: int) -> None:
    random, run, failures = np.random.default_rng(seed), PLAN.start(), 0
    for n, passed in enumerate(random.random(400) > 0.03, 1):
        failures += not passed
        row = PLAN.table[failures]
        expected = "accept" if n >= (row.accept_from or math.inf) else "reject" if n <= (row.reject_until or 0) else None
        assert (run.observe(passed=passed), run.verdict, run.n, run.failures) == (expected, expected, n, failures)
        assert run.ln_bf10 == pytest.approx(failures * math.log(5) + (n - failures) * math.log(95 / 99))
        if expected:
            break
    assert (run.observe(passed=False), run.n) == (expected, n)


@pytest.mark.parametrize("passed", ["FAIL", 0, 1, 3.3, [True], np.array([True])])
def test_only_a_truth_value_passes(passed: Any) -> None:
    run = PLAN.start()
    with pytest.raises(TypeError, match="`passed` must be True or False"):
        run.observe(passed=passed)
    assert run.n == 0


@pytest.mark.parametrize(
    ("started", "observed", "message"),
    [
        ({}, {}, "give one of"),
        ({}, {"passed": True, "value": 3.3}, "give one of"),
        ({}, {"failures": 1}, "give one of"),
        ({}, {"value": 3.3}, "`within`"),
        ({}, {"failures": 3, "trials": 2}, "`failures`"),
        ({}, {"failures": -1, "trials": 2}, "`failures`"),
        ({}, {"failures": 0, "trials": 2.5}, "`trials`"),
        ({}, {"failures": 2, "trials": 100}, "order"),
        ({"within": (0, 2)}, {"passed": True}, "`value`"),
        ({"within": (0, 2)}, {"value": True}, "`value`"),
        ({"within": "1mA,2mA"}, {"value": 1.5}, "`value`.*mA"),
        ({"within": "1V,2V"}, {"value": "1.5 A"}, "`value`"),
    ],
)
def test_a_refused_unit_is_not_counted(started: dict[str, Any], observed: dict[str, Any], message: str) -> None:
    run = PLAN.start(**started)
    with pytest.raises(deciban.Error, match=message):
        run.observe(**observed)
    assert (run.finish(), run.n) == ("undecided", 0)


def test_measurements_are_held_against_limits() -> None:
    run = deciban.plan(aql=0.01, rql=0.05, min_n=20, max_invalid=6).start(within=(3.2, math.inf), missing=[999], unit="line")
    values: list[Any] = [3.2, 4, np.float32(3.3), "+3.3E+00\r\n", 3.1999, None, math.nan, math.inf, 9.9e37, "OL", 999]
    for value in values:
        assert run.observe(value=value, serial="U7") is None
    assert (run.n, run.failures, run.invalid) == (5, 1, 6)
    assert run.observe(passed=None) == "fault" and run.failed[0].serial == "U7"
    run = PLAN.start(within=(3.2, math.inf))
    assert [run.observe(value=value) for value in (3.3, 3.3, 9.9e37)] == [None, None, "fault"]


def test_a_serial_number_counts_once_also_after_a_break() -> None:
    with PLAN.start(record="a.jsonl") as run:
        run.observe(passed=True, serial="U1")
        with pytest.raises(deciban.Error, match='"u1" is in the run already'):
            run.observe(passed=True, serial="u1")
    run = PLAN.start(record="a.jsonl", resume=True)
    with pytest.raises(deciban.Error, match="already"):
        run.observe(passed=True, serial="U1")
    assert [run.observe(passed=True, serial=f"U{n}") for n in range(2, 56)][-2:] == [None, "accept"]
    assert all(f'"serial":"U{n}"' in Path("a.jsonl").read_text() for n in range(1, 56))


def test_a_failure_of_a_unit_that_has_passed_bars_an_accept() -> None:
    run = PLAN.start()
    for n in range(54):
        run.observe(passed=True, serial=str(n))
    with pytest.raises(deciban.Error, match="already"):
        run.observe(passed=False, serial="7")
    with pytest.raises(deciban.Error, match="could be a failure"):
        run.observe(passed=True, serial="54")
    assert (run.finish(), run.n) == ("undecided", 54)


@pytest.mark.parametrize("seed", range(20))
def test_a_file_and_a_fed_run_agree_wherever_it_breaks_off(seed: int) -> None:
    random = np.random.default_rng(seed)
    passes = (random.random(400) > 0.025).tolist()
    Path("log").write_text("Board SN,Result\n" + "".join(f"B{n},{'PASS' if ok else 'FAIL'}\n" for n, ok in enumerate(passes)))
    whole = deciban.run(PLAN, "log")
    cut = int(random.integers(1, whole.n))
    for units, resume in (range(cut), False), (range(cut, whole.n), True):
        with PLAN.start(record="a.jsonl", resume=resume) as run:
            for n in units:
                run.observe(passed=passes[n], serial=f"B{n}")
    replayed = deciban.replay("a.jsonl")
    assert (replayed.n, replayed.failures, replayed.stopped) == (whole.n, whole.failures, True)
    assert replayed.verdict == ("accept" if whole.reason == "contradicted" else whole.verdict)


def test_counts() -> None:
    run = deciban.plan(aql=1e-9, rql=5e-9, batch="any").start()
    assert run.observe(failures=1, trials=1e8) is None
    assert (run.observe(failures=0, trials=10**10), run.failures) == ("accept", 1)


@pytest.mark.parametrize("exception", [KeyboardInterrupt, OSError])
def test_the_record_outlasts_an_exception(exception: type[BaseException]) -> None:
    with pytest.raises(exception), PLAN.start(lot="A17", record="a.jsonl") as run:
        for unit in range(30):
            run.observe(passed=unit != 7)
        raise exception
    assert (run.verdict, run.reason, deciban.replay("a.jsonl").n) == ("undecided", "interrupted", 30)
    with pytest.raises(deciban.Error, match="closed"):
        run.observe(passed=True)
    with pytest.raises(deciban.Error, match="never overwritten"):
        PLAN.start(record="a.jsonl")
    with PLAN.start(record="a.jsonl", resume=True) as run:
        while run.observe(passed=True) is None:
            pass
    assert (run.verdict, run.n, run.failures, run.lot) == ("accept", 95, 1, "A17")


def test_the_record_outlasts_the_process() -> None:
    script = "run = deciban.plan(aql=0.01, rql=0.05).start(record='a.jsonl'); [run.observe(True) for _ in range(9)]"
    subprocess.run([sys.executable, "-c", f"import os, deciban; {script}; os._exit(0)"], check=True)
    assert deciban.replay("a.jsonl").n == 9


def test_a_saved_plan_and_its_record_are_the_programs(assert_same: Any, program: Any) -> None:
    deciban.plan(aql=0.01, rql=0.05, output="plan.toml")
    program("plan --aql 1% --rql 5% --output other.toml")
    assert Path("plan.toml").read_text() == Path("other.toml").read_text()
    with deciban.load_plan("other.toml").start(record=Path("a.jsonl"), note={"part": "a, b"}) as run:
        run.observe(passed=True)
        assert (run.to_accept, run.verdict) == (54, None) and "No verdict" in str(run)
        with pytest.raises(deciban.Error, match=r"finish\(\)"):
            run.report("early.html")
    assert (run.verdict, run.notes.part) == ("undecided", "a, b")
    assert_same(run, "replay a.jsonl")


def test_a_run_on_a_log(assert_same: Any) -> None:
    plan = deciban.plan(aql=0.01, rql=0.05, output="plan.toml")
    table = pd.DataFrame({"lot": ["a"] * 60 + ["b"] * 2, "result": ["pass"] * 60 + ["fail"] * 2})
    table.to_csv("log.csv", index=False)
    assert_same(deciban.run("plan.toml", "log.csv", lot="a"), "run plan.toml log.csv --lot a")
    assert [(run.lot, run.verdict, run.n) for run in deciban.run(plan, table, each="lot")] == [
        ("a", "accept", 55),
        ("b", "reject", 2),
    ]
    with pytest.raises(deciban.Error, match="`lot`"):
        deciban.run(plan, table)
    assert deciban.run(plan, np.full(60, 3.3), within=(3.2, 3.4)).n == 55
    assert deciban.run(plan, failures=[0, 0], trials=[30, 30]).verdict == "accept"
    assert deciban.run(plan, ["pass"] * 55 + ["fail"] * 20).reason == "contradicted"


def test_a_run_on_a_command() -> None:
    assert deciban.run(PLAN, command=[sys.executable, "-c", "raise SystemExit(1)"]).verdict == "reject"
    with pytest.raises(TypeError, match="list of words"):
        deciban.run(PLAN, command="true")


def test_an_emulated_board_counts_along() -> None:
    with PLAN.start(lot="A17", qemu=os.environ["DECIBAN_MICROBIT"], pins=True, record="a.jsonl") as run:
        while run.observe(passed=run.n != 3) is None:
            pass
    assert (run.verdict, run.n) == ("accept", 95) and "accept" in run.pins
    assert deciban.replay("a.jsonl").verdict == "accept"


def test_an_emulated_board_reads_its_own_sensor() -> None:
    run = deciban.start(PLAN, qemu=os.environ["DECIBAN_MPS2"], within=(20, 30), temperature=35)
    assert (run.verdict, run.n) == ("reject", 2)


def test_a_port_that_is_not_there() -> None:
    for call in (deciban.history, PLAN.start, lambda port: deciban.watch(PLAN, port=port)):
        with pytest.raises((deciban.Error, OSError), match="cannot open the serial port"):
            call(port="no-such-folder/port")
