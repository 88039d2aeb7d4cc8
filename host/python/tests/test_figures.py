"""Bayes factors from summary statistics, one at a time and as arrays."""

import csv
import math
from fractions import Fraction
from pathlib import Path
from typing import Any

import deciban
import numpy as np
import pandas as pd
import pytest


def reference_rows(checkout: Path) -> list[dict[str, str]]:
    with open(checkout / "tests/reference/bayes_factors.csv") as table:
        return [{name: cell for name, cell in row.items() if cell} for row in csv.DictReader(table)]


def test_the_reference_table(checkout: Path) -> None:
    for row in reference_rows(checkout):
        test, expected = getattr(deciban, row.pop("test")), float(row.pop("expected_ln_bf10"))
        keywords = {name: cell if name in ("h0", "h1") else float(cell) for name, cell in row.items()}
        assert test(**keywords).ln_bf10 == pytest.approx(expected, rel=1e-9, abs=1e-9), row


def test_the_worked_example() -> None:
    result = deciban.binomial(successes=62, trials=100)
    assert result.bf10 == pytest.approx(2**100 / (101 * math.comb(100, 62)), rel=1e-12)
    assert (result.bf01, result.p_h1) == pytest.approx((1 / result.bf10, 0.68882), rel=1e-5)
    assert (result.posterior.median, result.posterior["upper"]) == pytest.approx((0.61842, 0.70909), abs=1e-5)
    assert (result.label, result.cautions) == ("anecdotal", result.to_dict()["cautions"])
    assert "p_value" in dir(result) and not hasattr(result, "verdict")


@pytest.mark.parametrize(
    ("test", "keywords"),
    [
        ("binomial", {"successes": 62, "trials": 100, "side": "greater", "level": "90%", "prior_odds": 0.25}),
        ("proportions", {"successes": 12, "trials": 200, "successes2": 3, "trials2": 200}),
        ("normal", {"estimate": 1, "se": 0.5, "h1": "uniform(1,10)", "sesoi": 1}),
        ("ttest", {"t": -2.3, "n1": 20, "n2": 25, "scale": 1.5}),
        ("ttest", {"mean": 5.2, "sd": 1.1, "n": 20, "mu": 4.5, "h1": 0.5}),
        ("correlation", {"r": 0.3, "n": 100, "scale": "wide"}),
        ("compare", {"bic": "212.4,208.1", "names": "line,curve"}),
    ],
)
def test_results_are_those_of_the_program(test: str, keywords: dict[str, Any], assert_same: Any) -> None:
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in keywords.items())
    assert_same(getattr(deciban, test)(**keywords), f"{test} {flags}")


def test_compare_takes_lists() -> None:
    models = deciban.compare(bic=np.array([212.4, 208.1, 209.9]), names=["a", "b", "c"]).models
    weights = np.exp(-np.array([212.4, 208.1, 209.9]) / 2)
    assert [model.posterior for model in models] == pytest.approx(weights / weights.sum())


def test_any_kind_of_number_will_do() -> None:
    plain = deciban.ttest(t=2.5, n=20).ln_bf10
    for t, n in [(np.float32(2.5), np.int64(20)), (Fraction(5, 2), 20.0), ("2.5", "20"), (np.array(2.5), 20)]:
        assert deciban.ttest(t=t, n=n, n2=None, paired=False).ln_bf10 == plain
    assert deciban.binomial(successes=1, trials=2**53 + 1).trials == 2**53 + 1


def test_a_factor_beyond_floats_is_infinite() -> None:
    result = deciban.ttest(t=100, n=10_000)
    assert result.bf10 == result.to_dict().bf10 == math.inf and 3000 < result.ln_bf10 < 4000
    assert deciban.ttest(t=[100], n=10_000).bf10.tolist() == [math.inf]


def test_arrays_broadcast() -> None:
    t, n = np.random.default_rng(1).uniform(-5, 5, (3000, 1)), [10, 40, 200]
    results = deciban.ttest(t=t, n=n, scale="wide")
    expected = [[deciban.ttest(t=one, n=size, scale="wide").ln_bf10 for size in n] for one in t[:, 0].tolist()]
    assert results.ln_bf10.tolist() == expected
    assert results.bf01 == pytest.approx(np.exp(-np.array(expected)))
    assert results[7, 1].to_json() == deciban.ttest(t=t[7, 0], n=40, scale="wide").to_json()
    assert results[5:7].shape == (2, 3)


def test_every_field_of_an_array_is_an_array() -> None:
    successes = pd.Series([62, None, 90], dtype="Int64")
    results = deciban.binomial(successes=successes, trials=100)
    successes[0] = 0
    assert np.isnan(results.ln_bf10).tolist() == [False, True, False]
    assert results.label.tolist() == ["anecdotal", None, "extreme"]
    assert results.posterior.median[0] == pytest.approx(0.61842, abs=1e-5) and np.isnan(results.p_value[1])
    assert deciban.ttest(t=[], n=10).ln_bf10.shape == (0,)
    assert np.isnan(deciban.ttest(t=[2, None], n=10).ln_bf10).tolist() == [False, True]


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"t": 2, "n": 2.5}, ValueError, "`n`"),
        ({"t": 2, "n": 1}, ValueError, "sample size.*n=1"),
        ({"t": math.nan, "n": 20}, ValueError, "`t`"),
        ({"t": True, "n": 20}, ValueError, "`t`"),
        ({"t": 2, "n": 20, "side": "up"}, ValueError, "`side`.*greater"),
        ({"t": 2, "n": 20, "prior_odds": -1}, ValueError, "prior.odds"),
        ({"t": 2}, TypeError, "`t` needs `n`"),
        ({"t": 2, "n": 20, "mu": 1}, TypeError, "`mu` cannot be used with `t`"),
        ({"t": 2, "n": 20, "sides": "less"}, TypeError, "`sides`; did you mean `side`"),
        ({"t": 2, "n": 20, "n1": 30}, TypeError, "`n` is given twice"),
        ({"t": object(), "n": 20}, TypeError, "`t` cannot be"),
        ({"t": [1, 2], "n": [10, 20, 30]}, ValueError, r"`t` \(2,\) and `n` \(3,\)"),
        ({"t": 2, "n": [[10, 20], [2.5, -1]]}, ValueError, r"element \[1, 0\]: `n`"),
        ({"t": ["2"], "n": 20}, ValueError, "`t`: an array must hold numbers"),
        ({"t": 2, "n": [2**53 + 1]}, ValueError, "`n`: an array must hold numbers"),
    ],
)
def test_errors_name_the_argument(keywords: dict[str, Any], kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message) as raised:
        deciban.ttest(**keywords)
    assert isinstance(raised.value, deciban.Error)


def test_figures_need_their_keywords() -> None:
    with pytest.raises(TypeError, match="by their names"):
        deciban.binomial(62, 100)


def test_batch(checkout: Path) -> None:
    path = checkout / "tests/reference/bayes_factors.csv"
    for table in (path, pd.read_csv(path, dtype=str)):
        rows = deciban.batch(table)
        assert len(rows) == len(reference_rows(checkout))
        assert [row.ln_bf10 for row in rows] == pytest.approx([float(row.expected_ln_bf10) for row in rows], rel=1e-9, abs=1e-9)


def test_a_bad_row_of_a_batch_spoils_no_other(caplog: pytest.LogCaptureFixture) -> None:
    bad, good = deciban.batch(pd.DataFrame({"test": "ttest", "t": [1, 2.3], "n": [None, 20]}), full=True)
    assert "`n`" in bad.error and "1 of 2 rows" in caplog.text
    assert good.posterior == deciban.ttest(t=2.3, n=20).posterior
