"""Plots, reports, simulations, and work that takes long."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import deciban
import pytest


def test_a_simulation_is_the_programs(assert_same: Any) -> None:
    simulation = deciban.simulate("ttest", effect=[0, 0.5], n=range(20, 41, 20), replicates=200, seed=3)
    assert_same(simulation, "simulate ttest --effect 0,0.5 --n 20,40 --replicates 200 --seed 3")
    assert len(simulation.conditions[3].ln_bf10_deciles) == 9
    with pytest.raises(deciban.Error, match="`test` is one of"):
        deciban.simulate("anova")


def test_plots_and_reports(program: Any) -> None:
    result = deciban.binomial(successes=62, trials=100, plot="a.png", report="a.html")
    program("binomial --successes 62 --trials 100 --plot b.svg")
    assert result._repr_svg_() == Path("b.svg").read_text()
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "deciban.binomial(successes=62, trials=100" in Path("a.html").read_text()
    assert result.svg("robustness") != result.svg()
    with pytest.raises(deciban.Error, match="the plots are .*robustness"):
        result.svg("pie")


def test_a_file_of_the_users_is_not_replaced() -> None:
    Path("mine.csv").write_text("mine")
    with pytest.raises(deciban.Error, match="mine.csv"):
        deciban.ttest(t=2, n=20).report("mine.csv")
    with pytest.raises(deciban.Error, match="mine.csv"):
        deciban.plan(aql=0.01, rql=0.05, output="mine.csv")
    with pytest.raises(deciban.Error, match="`plot` writes"):
        deciban.plan(aql=0.01, rql=0.05, output="plan.toml", plot="plan.pdf")
    assert Path("mine.csv").read_text() == "mine" and not Path("plan.toml").exists()


def test_names_stay_text_in_a_notebook() -> None:
    page = deciban.ttest({"<script>": [1, 2, 4]}, x="<script>")._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert [child.tag.split("}")[-1] for child in ElementTree.fromstring(f"<p>{page}</p>")] == ["pre", "svg"]
    assert deciban.compare(bf10=6)._repr_svg_() is None


# Each would take minutes. The other thread can speak only if the call has released the GIL.
INTERRUPTED = """
import deciban, numpy, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
plan = deciban.plan(aql=0.01, rql=0.05)
threading.Timer(0.5, print, ["working"], {{"flush": True}}).start()
try:
    {call}
except KeyboardInterrupt:
    time.sleep(1)
    before = time.process_time()
    time.sleep(0.5)
    print("idle" if time.process_time() - before < 0.02 else "busy")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
@pytest.mark.parametrize(
    "call",
    [
        "deciban.simulate('ttest', effect=0.5, n=100, replicates=10**8)",
        "deciban.ttest(t=numpy.linspace(1, 3, 10**7), n=40, side='greater')",
        "deciban.run(plan, command=['sleep', '100'])",
    ],
)
def test_long_work_can_be_interrupted(call: str) -> None:
    script = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    with subprocess.Popen(script, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout and child.stdout.readline() == "working\n"
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=30)[0] == "idle\n"
        finally:
            child.kill()
