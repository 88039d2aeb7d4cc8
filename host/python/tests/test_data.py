"""Bayes factors from sequences, arrays, tables and files."""

import math
from pathlib import Path
from typing import Any

import deciban
import numpy as np
import pandas as pd
import pytest

# Student's sleep data.
X = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2]
Y = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


@pytest.mark.parametrize("form", [list, tuple, iter, np.array, pd.Series, lambda values: np.repeat(values, 2)[::2]])
def test_the_sleep_data(form: Any) -> None:
    assert deciban.ttest(form(X), form(Y), paired=True).bf10 == pytest.approx(17.25888, rel=1e-6)
    assert deciban.variances(x=form(X), y=form(Y), paired=True).bf10 == pytest.approx(0.672306258, rel=1e-8)
    assert deciban.variances(form(X), y=form(Y), independent=True).bf10 == pytest.approx(0.433907833, rel=1e-8)


@pytest.mark.parametrize("size", [12, 30_000])
def test_statistics_are_those_of_numpy(size: int) -> None:
    x, y = np.random.default_rng(size).normal(1e3, 0.1, (2, size))
    assert deciban.correlation(x, y).r == pytest.approx(np.corrcoef(x, y)[0, 1], rel=1e-8)
    assert deciban.ttest(x, mu=1e3).t == pytest.approx((x - 1e3).mean() / x.std(ddof=1) * math.sqrt(size), rel=1e-7)


@pytest.mark.parametrize(
    "gappy",
    [
        [*X, None],
        [*X, math.nan],
        [*X, 9.91e37],
        [*X, math.inf],
        pd.Series([*X, None], dtype="Float64"),
        pd.Series([*X, pd.NA], dtype=object),
        np.ma.masked_equal([*X, -999], -999),
    ],
)
def test_a_missing_value_takes_its_pair_along(gappy: Any) -> None:
    result = deciban.ttest(gappy, [*Y, 50], paired=True)
    assert (result.ln_bf10, result.n, result.missing) == (deciban.ttest(X, Y, paired=True).ln_bf10, 10, 1)


def test_a_code_for_a_missing_value() -> None:
    assert deciban.ttest([*X, -999], missing=-999).ln_bf10 == deciban.ttest(X).ln_bf10


def test_only_independent_groups_may_differ_in_length() -> None:
    result = deciban.ttest(X, Y[:7])
    assert (result.n, result.n2, result.missing) == (10, 7, 0)
    for test, keywords in [(deciban.ttest, {"paired": True}), (deciban.correlation, {})]:
        with pytest.raises(deciban.Error, match="differ in length: 7 and 10"):
            test(X, Y[:7], **keywords)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("test", "keywords"),
    [
        ("ttest", {"x": "a", "mu": 0.5}),
        ("ttest", {"x": "a", "y": "b"}),
        ("ttest", {"x": "a", "group": "stage", "pair_by": "serial"}),
        ("ttest", {"x": "b", "y": "a", "paired": True, "where": {"stage": "hot"}}),
        ("variances", {"x": "a", "group": "stage", "independent": True}),
        ("correlation", {"x": "a", "y": "b", "sequential": True}),
        ("binomial", {"column": "result", "unit": "serial"}),
        ("binomial", {"column": "a", "within": (-1, math.inf), "unit": "line"}),
        ("proportions", {"column": "result", "group": "stage", "count": "failures", "unit": "line"}),
    ],
)
def test_a_table_gives_what_its_file_gives(test: str, keywords: dict[str, Any], seed: int) -> None:
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "serial": np.repeat(np.arange(100, 130), 2),
            "stage": ["hot", "cold"] * 30,
            "a": np.where(random.random(60) < 0.1, np.nan, random.normal(size=60)),
            "b": random.lognormal(size=60),
            "result": random.choice(["pass", "fail"], 60),
        }
    )
    table.to_csv("table.csv", index=False)
    function = getattr(deciban, test)
    from_file, from_table = function("table.csv", **keywords), function(table, **keywords)
    assert (from_table.ln_bf10, from_table.posterior) == (from_file.ln_bf10, from_file.posterior)
    assert from_table.data == from_file.data
    if "where" not in keywords:
        columns = {name: table[value] if value in list(table) else value for name, value in keywords.items()}
        assert function(**columns).to_dict().ln_bf10 == from_file.ln_bf10


def test_a_file_is_read_once(assert_same: Any) -> None:
    pd.DataFrame({"x": X, "y": Y}).to_csv("sleep.csv", index=False)
    assert_same(deciban.ttest(file=Path("sleep.csv"), x="x", y=2), "ttest sleep.csv --x x --y 2")
    result = deciban.ttest(file="sleep.csv", x="x")
    Path("sleep.csv").unlink()
    assert result.n == 10
    with pytest.raises(FileNotFoundError, match="sleep.csv"):
        deciban.ttest("sleep.csv", x="x")


def test_groups_called_like_units_are_groups() -> None:
    assert deciban.ttest(X + Y, group=["A"] * 10 + ["B"] * 10, missing=-999).ln_bf10 == deciban.ttest(X, Y).ln_bf10


def test_a_label_that_is_a_number_is_no_position() -> None:
    assert deciban.ttest(pd.DataFrame({0: X, 1: Y}), x=1).ln_bf10 == deciban.ttest(Y).ln_bf10


def test_truth_values_have_no_default_meaning() -> None:
    results = np.arange(100) < 62
    with pytest.raises(deciban.Error, match="`pass_`"):
        deciban.binomial(results)
    assert deciban.binomial(results, pass_=True, fail=False).successes == 62
    assert deciban.binomial(results.astype(int), pass_=0, fail=1).successes == 38


@pytest.mark.parametrize(
    ("data", "keywords", "message"),
    [
        ([[1, 2, "three"]], {}, "line 3.*three"),
        ([np.ones((3, 2))], {}, "`x` must have one dimension"),
        ([pd.Series(pd.date_range("2020", periods=5))], {}, "line 1"),
        ([{1.0, 2.0, 4.0}], {}, "`x` must be a sequence"),
        ([[]], {}, "the data"),
        ([X], {"y": "b"}, "`y` must be a sequence"),
        ([{"a": X}], {"x": X}, "`x` is the name of a column"),
        ([{"a": X}], {"x": "b"}, '"b"'),
        ([{"a (mV)": X, "b (V)": Y}], {"x": 1, "y": 2}, "mV"),
        ([{"a": X, "unit": ["V", "mV"] * 5}], {"x": "a"}, "mV"),
    ],
)
def test_bad_data_are_refused(data: list[Any], keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(deciban.Error, match=message):
        deciban.ttest(*data, **keywords)
