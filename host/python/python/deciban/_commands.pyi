# Made by `python -m deciban._stubs`.
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, SupportsFloat, TypeAlias, overload

from ._analysis import Analysis
from ._result import Fields, Result
from ._run import Run

_Path: TypeAlias = str | PathLike[str]
_Value: TypeAlias = float | str
_Values: TypeAlias = _Value | Iterable[SupportsFloat | str]
_Column: TypeAlias = str | int | Iterable[Any]
_Data: TypeAlias = _Path | Iterable[Any]

class SavedPlan:
    def start(
        self,
        *,
        pass_: _Values | None = None,
        fail: _Values | None = None,
        within: _Value | Iterable[Any] | None = None,
        match: _Value | None = None,
        missing: _Values | None = None,
        unit: _Column | None = None,
        ignore: _Values | None = None,
        decimal: _Value | None = None,
        keep_going: bool | None = None,
        resume: bool | None = None,
        lot: _Value | None = None,
        note: str | Iterable[str] | Mapping[str, Any] | None = None,
        record: _Path | None = None,
        qemu: _Path | None = None,
        port: _Value | None = None,
        retest: bool | None = None,
        abandon: bool | None = None,
        pins: bool | None = None,
    ) -> Run:
        """Starts a run whose units you give to `Run.observe`. With `port` or `qemu`, a board counts them too.

        Args:
            pass_: What a pass looks like; may be a list. Words such as pass and ok need no option
            fail: What a failure looks like; may be a list. Without `pass_` it adds to the usual words
            within: The column holds measurements, which pass within these limits or on them. Limits with a
                unit, as in 3.2V,3.4V, convert the cells
            match: Only lines that match; the groups of the pattern are the columns
            missing: One more code for a missing value; may be a list
            unit: Rows with the same value here are one unit, which fails if any of them does. With the word
                line, every line is a trial of its own
            ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
            decimal: The decimal mark, where a number such as 1.250 could have either
            keep_going: Watch a line afresh after each alarm, and list them all
            resume: Go on with the run in `record` or on `port`. A file is given again from its first row; a
                pipe after a recorded pipe gives only new units
            lot: The name of the lot, by which a board counts attempts. Of a log that names lots, only its
                rows count
            note: A field for the record and the report, such as part, supplier or operator; may be a list
            record: Save the run as it goes, so that it can be replayed
            qemu: Boot this firmware image under an emulator
            port: Use the board on this serial port; auto finds the only one on USB
            retest: Test a lot that the board has tested before
            abandon: Give up the board's unfinished run, which stays on its record
            pins: Present the results on the emulated board's pins instead of its serial line
        """

class Plan(Result, SavedPlan): ...

def binomial(
    *data: _Data,
    file: _Data | None = None,
    successes: _Values | None = None,
    trials: _Values | None = None,
    count: Literal["passes", "failures"] | None = None,
    cumulative: bool | None = None,
    running_total: _Column | None = None,
    lot: _Values | None = None,
    column: _Column | None = None,
    pass_: _Values | None = None,
    fail: _Values | None = None,
    within: _Value | Iterable[Any] | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Values | None = None,
    missing: _Values | None = None,
    sheet: _Values | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Values | None = None,
    sequential: bool | None = None,
    bf10: _Values | None = None,
    bf01: _Values | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for a rate. H0 defaults to 0.5 and H1 to beta(1,1).

    Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
    or the columns themselves. Figures may be arrays, which broadcast.

    Args:
        file: A log of results, or - for standard input
        successes: How many trials succeeded; with a `file`, the column of such counts
        trials: How many trials there were; with a `file`, the column of such counts
        count: Which results of a log the rate is about [default: passes]
        cumulative: The columns of counts are running totals
        running_total: Only this one of the two columns is a running total
        lot: Only the rows of this lot, in a log that names lots
        column: The column of results: a header name, or a number from 1
        pass_: What a pass looks like; may be a list. Words such as pass and ok need no option
        fail: What a failure looks like; may be a list. Without `pass_` it adds to the usual words
        within: The column holds measurements, which pass within these limits or on them. Limits with a
            unit, as in 3.2V,3.4V, convert the cells
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        sequential: Add the Bayes factor after each row, and where it first reaches a threshold
        bf10: The threshold for H1; inf is never reached [default: 10]
        bf01: The threshold for H0, as a factor in its favour [default: 10]
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def proportions(
    *data: _Data,
    file: _Data | None = None,
    successes: _Values | None = None,
    trials: _Values | None = None,
    count: Literal["passes", "failures"] | None = None,
    cumulative: bool | None = None,
    running_total: _Column | None = None,
    lot: _Values | None = None,
    column: _Column | None = None,
    pass_: _Values | None = None,
    fail: _Values | None = None,
    within: _Value | Iterable[Any] | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Values | None = None,
    missing: _Values | None = None,
    sheet: _Values | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Values | None = None,
    sequential: bool | None = None,
    bf10: _Values | None = None,
    bf01: _Values | None = None,
    successes2: _Values | None = None,
    trials2: _Values | None = None,
    group: _Column | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for the log odds ratio of two rates. H1 defaults to normal(0,1).

    Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
    or the columns themselves. Figures may be arrays, which broadcast.

    Args:
        file: A log of results, or - for standard input
        successes: How many trials succeeded; with a `file`, the column of such counts
        trials: How many trials there were; with a `file`, the column of such counts
        count: Which results of a log the rate is about [default: passes]
        cumulative: The columns of counts are running totals
        running_total: Only this one of the two columns is a running total
        lot: Only the rows of this lot, in a log that names lots
        column: The column of results: a header name, or a number from 1
        pass_: What a pass looks like; may be a list. Words such as pass and ok need no option
        fail: What a failure looks like; may be a list. Without `pass_` it adds to the usual words
        within: The column holds measurements, which pass within these limits or on them. Limits with a
            unit, as in 3.2V,3.4V, convert the cells
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        sequential: Add the Bayes factor after each row, and where it first reaches a threshold
        bf10: The threshold for H1; inf is never reached [default: 10]
        bf01: The threshold for H0, as a factor in its favour [default: 10]
        successes2: The successes of the second group
        trials2: The trials of the second group
        group: The column that splits a `file` in two groups: first and second, in sorted order
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def normal(
    *data: _Data,
    estimate: _Values,
    se: _Values,
    df: _Values | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for an effect in raw units. H0 defaults to 0, and H1 has no default.

    Args:
        estimate: The estimated effect
        se: Its standard error
        df: Use Student's t with these degrees of freedom instead of the normal
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def ttest(
    *data: _Data,
    t: _Values | None = None,
    mean: _Values | None = None,
    mean1: _Values | None = None,
    sd: _Values | None = None,
    sd1: _Values | None = None,
    n: _Values | None = None,
    n1: _Values | None = None,
    mean2: _Values | None = None,
    sd2: _Values | None = None,
    n2: _Values | None = None,
    paired: bool | None = None,
    mu: _Values | None = None,
    classic: bool | None = None,
    file: _Data | None = None,
    x: _Column | None = None,
    y: _Column | None = None,
    group: _Column | None = None,
    pair_by: _Column | None = None,
    id: _Column | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Values | None = None,
    missing: _Values | None = None,
    sheet: _Values | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Values | None = None,
    sequential: bool | None = None,
    bf10: _Values | None = None,
    bf01: _Values | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for a mean or a difference of means, by default that of the JZS test.

    Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
    or the columns themselves. Figures may be arrays, which broadcast.

    Args:
        t: The t statistic
        mean: In place of t: the mean of the values, of the pairs' differences, or of the first group
        sd: Their standard deviation
        n: The number of values or pairs, or the size of the first group
        mean2: The mean of the second group
        sd2: Its standard deviation
        n2: The size of the second group
        paired: The rows of `x` and `y` are pairs
        mu: The mean, or difference of means, that counts as no effect [default: 0]
        classic: Give the result of JASP and R, uncorrected for unequal variances and skew
        file: A table of measurements, or - for standard input
        x: The column of the first variable: a header name, or a number from 1
        y: The column of the second
        group: In place of `y`, a column that splits `x` in two groups: first and second, in sorted
            order
        pair_by: The column, such as a serial number, that pairs the values of the two groups
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        sequential: Add the Bayes factor after each row, and where it first reaches a threshold
        bf10: The threshold for H1; inf is never reached [default: 10]
        bf01: The threshold for H0, as a factor in its favour [default: 10]
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def correlation(
    *data: _Data,
    r: _Values | None = None,
    n: _Values | None = None,
    file: _Data | None = None,
    x: _Column | None = None,
    y: _Column | None = None,
    group: _Column | None = None,
    pair_by: _Column | None = None,
    id: _Column | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Values | None = None,
    missing: _Values | None = None,
    sheet: _Values | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Values | None = None,
    sequential: bool | None = None,
    bf10: _Values | None = None,
    bf01: _Values | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for Pearson's correlation. JASP's default is scale=1.

    Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
    or the columns themselves. Figures may be arrays, which broadcast.

    Args:
        r: The sample correlation
        n: The number of pairs
        file: A table of measurements, or - for standard input
        x: The column of the first variable: a header name, or a number from 1
        y: The column of the second
        group: In place of `y`, a column that splits `x` in two groups: first and second, in sorted
            order
        pair_by: The column, such as a serial number, that pairs the values of the two groups
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        sequential: Add the Bayes factor after each row, and where it first reaches a threshold
        bf10: The threshold for H1; inf is never reached [default: 10]
        bf01: The threshold for H0, as a factor in its favour [default: 10]
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def variances(
    *data: _Data,
    paired: bool | None = None,
    independent: bool | None = None,
    classic: bool | None = None,
    file: _Data | None = None,
    x: _Column | None = None,
    y: _Column | None = None,
    group: _Column | None = None,
    pair_by: _Column | None = None,
    id: _Column | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Values | None = None,
    missing: _Values | None = None,
    sheet: _Values | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Values | None = None,
    sequential: bool | None = None,
    bf10: _Values | None = None,
    bf01: _Values | None = None,
    h0: _Values | None = None,
    h1: _Values | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Values | None = None,
    prior_odds: _Values | None = None,
    sesoi: _Values | None = None,
    level: _Values | None = None,
    plot: _Path | None = None,
    plot_kind: _Values | None = None,
    report: _Path | None = None,
) -> Analysis | Any:
    """The Bayes factor for a difference between two variances, paired or independent.

    Data go without a keyword: a file, a DataFrame or a dict of columns, whose columns the arguments name;
    or the columns themselves. Figures may be arrays, which broadcast.

    Args:
        paired: The values are pairs: the rows of `x` and `y`, or those matched by `pair_by`
        independent: The two groups are different units
        classic: Do not correct the paired test for heavy tails
        file: A table of measurements, or - for standard input
        x: The column of the first variable: a header name, or a number from 1
        y: The column of the second
        group: In place of `y`, a column that splits `x` in two groups: first and second, in sorted
            order
        pair_by: The column, such as a serial number, that pairs the values of the two groups
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        sequential: Add the Bayes factor after each row, and where it first reaches a threshold
        bf10: The threshold for H1; inf is never reached [default: 10]
        bf01: The threshold for H0, as a factor in its favour [default: 10]
        h0: The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h1: The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
            cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        side: Restrict H1 to one side of a point H0
        scale: The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
            or a number. For two proportions, its sd
        prior_odds: How many times as probable H1 was as H0 before the data [default: 1]
        sesoi: The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        level: The level of the intervals [default: 95%]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def compare(
    *,
    ln_marginal: _Values | None = None,
    log_marginal: _Values | None = None,
    bic: _Values | None = None,
    log_likelihood: _Values | None = None,
    k: _Values | None = None,
    n: _Value | None = None,
    two_pi: bool | None = None,
    bf10: _Values | None = None,
    prior: _Values | None = None,
    prior_odds: _Value | None = None,
    names: _Values | None = None,
) -> Result:
    """The posterior probabilities of two or more models. Each list has a value for each model.

    Args:
        ln_marginal: Natural logarithms of the marginal likelihoods
        bic: BIC values, of which the lowest is best
        log_likelihood: Maximised log likelihoods, from which to work out the BIC
        k: The numbers of free parameters
        n: The number of observations, the same for all models
        two_pi: Add k ln(2 pi) to each BIC, as some texts do
        bf10: Bayes factors of further models against a first one
        prior: Prior probabilities, or weights in proportion to them [default: equal]
        prior_odds: For two models: how many times as probable the second was as the first
        names: What to call the models
    """

def batch(
    file: _Data,
    *,
    full: bool | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Value | None = None,
    missing: _Values | None = None,
    sheet: _Value | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Value | None = None,
) -> list[Fields]:
    """Many tests from a file or a table, a test to a row. A bad row gets an `error`, and the others go on.

    The column `test` names the function, and the others are named after its arguments.

    Args:
        full: Add the label, posterior probability, posterior median and interval, and p-value
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
    """

@overload
def simulate(
    test: Literal["binomial"],
    *,
    rate: _Values,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
@overload
def simulate(
    test: Literal["proportions"],
    *,
    rate: _Values | None = None,
    rate1: _Values | None = None,
    rate2: _Values,
    n2: _Values | None = None,
    trials2: _Values | None = None,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
@overload
def simulate(
    test: Literal["normal"],
    *,
    effect: _Values,
    sd: _Values | None = None,
    se: _Values | None = None,
    distribution: _Values | None = None,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
@overload
def simulate(
    test: Literal["ttest"],
    *,
    effect: _Values | None = None,
    d: _Values | None = None,
    two_sample: bool | None = None,
    n2: _Values | None = None,
    sd1: _Values | None = None,
    sd2: _Values | None = None,
    classic: bool | None = None,
    distribution: _Values | None = None,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
@overload
def simulate(
    test: Literal["correlation"],
    *,
    r: _Values | None = None,
    rho: _Values | None = None,
    distribution: _Values | None = None,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
@overload
def simulate(
    test: Literal["variances"],
    *,
    sd1: _Values,
    sd2: _Values,
    r: _Values | None = None,
    paired: bool | None = None,
    independent: bool | None = None,
    classic: bool | None = None,
    distribution: _Values | None = None,
    n: _Values | None = None,
    trials: _Values | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    sequential: bool | None = None,
    min_n: _Value | None = None,
    batch: _Value | None = None,
    chance: _Value | None = None,
    power: _Value | None = None,
    replicates: _Value | None = None,
    seed: _Value | None = None,
    threads: _Value | None = None,
    overlay: _Value | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    scale: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result: ...
def plan(
    *,
    max_n: _Value | None = None,
    min_n: _Value | None = None,
    max_invalid: _Value | None = None,
    batch: _Value | None = None,
    aql: _Value | None = None,
    rql: _Value | None = None,
    alpha: _Value | None = None,
    beta: _Value | None = None,
    wald: bool | None = None,
    lot_size: _Value | None = None,
    oc: bool | None = None,
    distribution: Literal["normal"] | None = None,
    within: _Value | Iterable[Any] | None = None,
    sigma: _Value | None = None,
    mtbf: _Value | Iterable[Any] | None = None,
    events: bool | None = None,
    on_test: _Value | None = None,
    false_alarm_every: _Value | None = None,
    below: _Value | None = None,
    reliability: _Value | None = None,
    confidence: _Value | None = None,
    allow: _Value | None = None,
    table: _Path | None = None,
    stages: _Value | Iterable[Any] | None = None,
    h0: _Value | None = None,
    h1: _Value | None = None,
    side: Literal["greater", "less"] | None = None,
    bf10: _Value | None = None,
    bf01: _Value | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Value | None = None,
    missing: _Values | None = None,
    sheet: _Value | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Value | None = None,
    output: _Path | None = None,
    rust: _Path | None = None,
    c: _Path | None = None,
    name: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Plan:
    """Designs a sequential test. Only a plan with stated risks accepts or rejects a lot.

    Args:
        max_n: The most units to test [default with stated risks: three times the fixed-size plan's]
        min_n: Give no verdict before this many units
        max_invalid: Invalid readings that a run may skip; one more is a fault [default: 0]
        batch: Decide only after each this many units. With any, the risks hold for counts of any size
        aql: The failure rate of a good lot, as 0.01, 1% or 100ppm
        rql: The failure rate of a bad lot
        alpha: The highest risk of rejecting a good lot [default: 5%]
        beta: The highest risk of accepting a bad lot [default: 10%]
        wald: Use Wald's textbook thresholds, which can miss the stated risks
        lot_size: The units in the lot. Knowing it shortens the test, also a demonstration
        oc: Add the operating characteristic as a table, with AOQ and AOQL; a lot always has it
        distribution: Weigh the measurements themselves, which you declare to follow this distribution
        within: The specification limits, as 73.95,74.05 or 3.2V,inf
        sigma: The standard deviation, if it is known [default: estimated from the run]
        mtbf: The mean time between failures of a good and a bad product; or one, to demonstrate it
        events: Take `aql`, `rql` and `below` as failures per unit of exposure
        on_test: Also give the test's length by the clock, with this many units running at once
        false_alarm_every: The mean number of units between false alarms
        below: Show that the failure rate is below this
        reliability: Show that the share of units that pass is above this
        confidence: The confidence of the demonstration [default: 95%]
        allow: The failures that the demonstration allows [default: 0]
        table: A file with the columns failures, accept_from and reject_until
        stages: Cumulative sample size, acceptance number and rejection number of each stage; # for none
        h0: The null hypothesis about the failure rate
        h1: The alternative [default: beta(1,1)]
        side: Restrict H1 to one side of a point H0
        bf10: Stop for H1 at this Bayes factor; inf never does [default: 10]
        bf01: Stop for H0 at this Bayes factor in its favour; inf never does [default: 10]
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        output: Save the plan, for runs
        rust: Save the plan as constants for firmware of your own
        c: The same for firmware in C
        name: Start the names in C with this, so that one file can use several plans [default: PLAN]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def load_plan(path: _Path) -> SavedPlan:
    """Reads a plan that was saved with `output`."""

def run(
    plan: SavedPlan | _Path,
    file: _Data | None = None,
    *,
    command: Iterable[_Path] | None = None,
    column: _Column | None = None,
    pass_: _Values | None = None,
    fail: _Values | None = None,
    within: _Value | Iterable[Any] | None = None,
    failures: _Column | None = None,
    trials: _Column | None = None,
    exposure: _Column | None = None,
    on_test: _Value | None = None,
    cumulative: bool | None = None,
    running_total: _Column | None = None,
    complete: bool | None = None,
    where: str | Iterable[str] | Mapping[str, Any] | None = None,
    match: _Value | None = None,
    missing: _Values | None = None,
    sheet: _Value | None = None,
    unit: _Column | None = None,
    keep: Literal["first", "last"] | None = None,
    ignore: _Values | None = None,
    decimal: _Value | None = None,
    each: _Column | None = None,
    keep_going: bool | None = None,
    timeout: _Value | None = None,
    resume: bool | None = None,
    lot: _Value | None = None,
    note: str | Iterable[str] | Mapping[str, Any] | None = None,
    record: _Path | None = None,
    qemu: _Path | None = None,
    port: _Value | None = None,
    retest: bool | None = None,
    abandon: bool | None = None,
    pins: bool | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result | Any:
    """Tests a lot under a plan or a plan's file. With `each`, the result is a list of runs.

    The units come from a file, a table or a column, or from a `command`: a list of words to execute for each.

    Args:
        column: The column of results: a header name, or a number from 1
        pass_: What a pass looks like; may be a list. Words such as pass and ok need no option
        fail: What a failure looks like; may be a list. Without `pass_` it adds to the usual words
        within: The column holds measurements, which pass within these limits or on them. Limits with a
            unit, as in 3.2V,3.4V, convert the cells
        failures: Each row is a batch, with its number of failures in this column
        trials: The column with the size of each batch
        exposure: The column with each row's hours, cycles or boards, under a plan for events
        on_test: That column is clock time, during which this many units were running
        cumulative: Both columns are running totals
        running_total: Only this one of the two columns is a running total
        complete: The log is no longer growing, so its last unit is whole even without a line end
        where: Only rows with one of these values; may be a list
        match: Only lines that match; the groups of the pattern are the columns
        missing: One more code for a missing value; may be a list
        sheet: The sheet of a workbook
        unit: Rows with the same value here are one unit, which fails if any of them does. With the word
            line, every line is a trial of its own
        keep: With `unit`: only this row of each unit counts, as its first does for first-pass yield
        ignore: Text that speaks of a failure or looks like a lot's name, and is neither; may be a list
        decimal: The decimal mark, where a number such as 1.250 could have either
        each: Make a run for each value of this column
        keep_going: Watch a line afresh after each alarm, and list them all
        timeout: End an execution of the command after this long, as an invalid reading
        resume: Go on with the run in `record` or on `port`. A file is given again from its first row; a
            pipe after a recorded pipe gives only new units
        lot: The name of the lot, by which a board counts attempts. Of a log that names lots, only its
            rows count
        note: A field for the record and the report, such as part, supplier or operator; may be a list
        record: Save the run as it goes, so that it can be replayed
        qemu: Boot this firmware image under an emulator
        port: Use the board on this serial port; auto finds the only one on USB
        retest: Test a lot that the board has tested before
        abandon: Give up the board's unfinished run, which stays on its record
        pins: Present the results on the emulated board's pins instead of its serial line
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def start(
    plan: SavedPlan | _Path,
    *,
    within: _Value | Iterable[Any] | None = None,
    sensor: Literal["pins", "adc0", "adc1", "adc2", "tmp105"] | None = None,
    gain: _Value | None = None,
    offset: _Value | None = None,
    interval: _Value | None = None,
    debounce: _Value | None = None,
    detach: bool | None = None,
    lot: _Value | None = None,
    note: str | Iterable[str] | Mapping[str, Any] | None = None,
    record: _Path | None = None,
    qemu: _Path | None = None,
    port: _Value | None = None,
    retest: bool | None = None,
    abandon: bool | None = None,
    temperature: _Value | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result:
    """Starts a lot on a board that reads its own sensor, and watches it until its verdict.

    Args:
        within: The sensor measures, and passes within these limits or on them
        sensor: What a Pico reads [default: pins]
        gain: Multiply the sensor's volts or °C by this [default: 1]
        offset: Then add this [default: 0]
        interval: Measure this often, without a trigger. Each reading has to be of another unit
        debounce: How long the strobe or trigger must be still; 0 for logic levels [default: 0.005]
        detach: Leave once the run has started; it can be watched again later
        lot: The name of the lot, by which a board counts attempts. Of a log that names lots, only its
            rows count
        note: A field for the record and the report, such as part, supplier or operator; may be a list
        record: Save the run as it goes, so that it can be replayed
        qemu: Boot this firmware image under an emulator
        port: Use the board on this serial port; auto finds the only one on USB
        retest: Test a lot that the board has tested before
        abandon: Give up the board's unfinished run, which stays on its record
        temperature: What the emulated MPS2's thermometer measures [default: 0]
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def watch(
    plan: SavedPlan | _Path,
    *,
    port: _Value | None = None,
    note: str | Iterable[str] | Mapping[str, Any] | None = None,
    record: _Path | None = None,
    resume: bool | None = None,
    plot: _Path | None = None,
    plot_kind: _Value | None = None,
    report: _Path | None = None,
) -> Result:
    """Follows the run on a board until its verdict. Leaving does not stop the board.

    Args:
        port: The board's serial port [default: the only board on USB]
        note: A field for the record and the report, such as part, supplier or operator; may be a list
        record: Save the run as it goes, so that it can be replayed
        resume: Go on with the unfinished record of this run
        plot: Draw the result, as FILE.svg or FILE.png
        plot_kind: Which plot to draw
        report: Save the result with all its plots as one printable page, FILE.html
    """

def history(*, port: str) -> Result:
    """The runs that a board has on record, abandoned ones included."""

def replay(record: _Path) -> Result:
    """Checks a saved run, and reaches its verdict again."""
