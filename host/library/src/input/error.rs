//! Why an input is refused, and where.

use std::{fmt, io};

use super::Excerpt;

/// A refusal. Its message names each argument that would settle it in backticks.
#[derive(Debug)]
pub struct ReadError {
    /// What the input is called.
    pub input: String,
    /// The line, or the row of a sheet, counted from 1.
    pub line: Option<u64>,
    /// The column, counted from 1.
    pub column: Option<usize>,
    pub cause: Box<Cause>,
}

/// What is wrong with an input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not text; save it as CSV or as an Excel workbook")]
    NotText,
    #[error("it is {0}, not a table; export it as CSV, or pick the results out with `match`")]
    Markup(&'static str),
    #[error("it is empty")]
    Empty,
    #[error("it has no results")]
    NoData,
    #[error("it passes the limit of {0}")]
    TooLarge(&'static str),
    #[error("a quote that opens here never closes")]
    OpenQuote,
    #[error("the quotes from here to line {0} enclose what look like rows; is one a stray?")]
    StrayQuote(u64),
    #[error("`sheet` has to name one of its sheets: {0}")]
    WhichSheet(String),
    #[error("`sheet` is for workbooks, and `match` for text")]
    WrongKindOfFile,
    #[error("`match` fits this line more than once; make it fit one result")]
    MatchesTwice,
    #[error("it has several lines that could be the result; pick one out with `match`")]
    SeveralLines,

    #[error("there is no column {name} among {headings}")]
    NoSuchName { name: Excerpt, headings: String },
    #[error("there is no column {number}: the columns are numbered 1 to {width}")]
    NoSuchNumber { number: usize, width: usize },
    #[error("several columns are named {0}; give one by its number")]
    SeveralNamed(Excerpt),
    #[error("the same column is given twice")]
    SameColumn,
    #[error(
        "say with `column` which of the {0} columns holds the results, and with `pass` and `fail` \
         what they look like unless they are words such as pass and fail"
    )]
    WhichColumn(usize),
    #[error(
        "{0} is both a column's number and another one's heading; give '#{0}' for the number, or \
         '\"{0}\"' for the heading"
    )]
    NumberOrHeading(usize),
    #[error(
        "{0} may be a failure, in a row that does not fail; say with `column` which column decides"
    )]
    RivalColumn(Excerpt),
    #[error(
        "column {other} varies, and could be the one that decides in place of {chosen}; say with \
         `column` which does"
    )]
    OtherColumn { chosen: Excerpt, other: Excerpt },
    #[error(
        "{0} could be a failure that is not counted; make it count, or if it is none, give that \
         text to `ignore`"
    )]
    Uncounted(Excerpt),
    #[error(
        "this row fails, and only an empty cell keeps it out of `where`; fill the cell in, end the \
         values of `where` with a comma to count it, or give its text to `ignore`"
    )]
    Unassigned,
    #[error(
        "this could be two columns, or one with decimal commas; give it a header, or say which \
         with `decimal`"
    )]
    ColumnsOrDecimals,
    #[error(
        "{0} could be a heading or a result; if it is a heading, name the column with `column`"
    )]
    HeadingOrResult(Excerpt),
    #[error(
        "{0} could be a result, but is no row of the table; correct it, or choose the lines with \
         `match`"
    )]
    CouldBeResult(Excerpt),
    #[error(
        "{0} could label a unit, a limit or a summary; remove the row, or count it with `unit` line"
    )]
    SummaryOrUnit(Excerpt),
    #[error(
        "{cells} cells, but the header on line {header} has {headings}. Text or numbers that \
         contain the separator need quotes"
    )]
    TooManyCells { cells: usize, headings: usize, header: u64 },
    #[error(
        "{cells} cells, but line {other} has {others}, so a value could be in the wrong column; \
         fill in the row, or choose the lines with `match`"
    )]
    TooFewCells { cells: usize, others: usize, other: u64 },

    #[error("{0} is not a finite number; if it stands for no value, say so with `missing`")]
    NotNumber(Excerpt),
    #[error("`match` takes {0} out of a longer number; make its group take all, as (\\S+) does")]
    CutsNumber(Excerpt),
    #[error("{0} could lie within the limits or outside them; measure it in a finer range")]
    OpenBound(Excerpt),
    #[error("{0} has a number and a warning; correct it, or choose the values with `match`")]
    Warning(Excerpt),
    #[error(
        "the values have no unit, but {0} stands above them; put their unit into the heading, as in (V), or give `within` without one"
    )]
    UnitAbove(Excerpt),
    #[error(
        "the running total starts far above its later steps, so it may hold trials from before the log; subtract those, or say `unit` line if it began at 0"
    )]
    CounterStartsHigh,
    #[error("{0} is not a whole number from 0 to 2^64 - 1")]
    NotCount(Excerpt),
    #[error(
        "{0} could have a decimal mark or a thousands separator; say with `decimal` whether the \
         decimal mark is a point or a comma"
    )]
    DecimalOrThousands(Excerpt),
    #[error("this value has {here}, but that on line {line} has {there}; {remedy}")]
    UnitsDiffer { here: String, there: String, line: u64, remedy: &'static str },
    #[error("this value has {here}, but the limits have {limits}; give `within` in the log's unit")]
    UnitOfLimits { here: String, limits: String },
    #[error("{0} is neither a pass nor a failure; `pass` and `fail` say which words are")]
    NotResult(Excerpt),
    #[error(
        "{0} could be a pass or a failure, since logs disagree on whether 1 or true is good; say \
         which with `pass` and `fail`, or give limits with `within`"
    )]
    NoDefaultMeaning(Excerpt),
    #[error("{0} cannot be both a pass and a failure")]
    PassAndFail(Excerpt),
    #[error("{failures} failures are more than the {trials} trials")]
    MoreFailuresThanTrials { failures: u64, trials: u64 },
    #[error(
        "the count falls, so it was reset or is no running total; if only one of the columns is \
         one, name it with `running_total` in place of `cumulative`"
    )]
    CounterFalls,
    #[error(
        "column {0} rises from row to row, as a running total does; say `running_total` {0} if only \
         it is one, `cumulative` if both columns are, or `unit` line if each row stands alone"
    )]
    LooksCumulative(Excerpt),
    #[error(
        "each row could be one unit's life, and then their order means nothing; judge them whole \
         with `unit` and a column that names them, or say `unit` line if they are in order of time"
    )]
    NoOrder,

    #[error(
        "lot {second} follows lot {first}; choose one with `lot`, pool them with `where`, or test \
         them all with `each`"
    )]
    SeveralLots { first: Excerpt, second: Excerpt },
    #[error(
        "it has no rows of lot {lot}, but of lot {other}; correct `lot`, or choose with `where`"
    )]
    OtherLot { lot: Excerpt, other: Excerpt },
    #[error(
        "the lot's name stands here, below rows of other lots that were counted; choose its rows with {0}"
    )]
    AmongLots(String),
    #[error(
        "the name {lot} stands nowhere, and {other} could be that of another lot; correct `lot`, or \
         say `ignore` {other}"
    )]
    LikeLot { lot: Excerpt, other: Excerpt },
    #[error(
        "{name} stands on several rows, which could be one unit; join them with `unit` {column}, or \
         count every line with `unit` line"
    )]
    SeveralRows { name: Excerpt, column: Excerpt },
    #[error(
        "titles part the rows into groups, and each could be one unit; pick out one line for each \
         unit with `match`, or count every line with `unit` line"
    )]
    Reports,
    #[error(
        "the row has no serial number, so it could be part of the unit above; fill it in, or count it with `unit` line"
    )]
    NoSerial,
    #[error(
        "the row is the sum of those above, so it could be a total; remove it, or count it with `unit` line"
    )]
    LooksLikeTotal,
    #[error("`where` or `match` leaves none of its lines")]
    NothingSelected,
    #[error(
        "the serial number {0} has come before; join the rows of a unit with `unit` and this \
         column (and `keep` one of them, for retests), or count every line with `unit` line"
    )]
    SerialRepeats(Excerpt),
    #[error(
        "{0} is in the run already; send only new units, give the log as a file, or count every \
         result with `unit` line"
    )]
    InRun(Excerpt),
    #[error("the run began with the {what} {then}, and this is {now}")]
    OtherInput { what: &'static str, then: Excerpt, now: Excerpt },
    #[error("unit {0} has been counted; in a live input the rows of a unit have to come together")]
    UnitReturns(Excerpt),
    #[error("the cell is empty, so it is unknown to which lot, group or unit the row belongs")]
    NoLabel,
    #[error(
        "`unit` cannot join these rows, only passes and failures; choose one with `keep` or `where`"
    )]
    CannotJoin,
    #[error("{third} is a third group after {first} and {second}; choose two with `where`")]
    ThirdGroup { first: Excerpt, second: Excerpt, third: Excerpt },
    #[error("the test needs two groups, but the rows have {0}")]
    TooFewGroups(usize),
    #[error(
        "the last unit may be unfinished, and accepting rests on it: {0}. If the log is complete, \
         say so with `complete`"
    )]
    Unfinished(&'static str),
    /// What the reader's caller has found wrong with a row.
    #[error("{0}")]
    Refused(String),
}

impl Cause {
    /// Whether one row has the wrong number of cells, which leaves the others readable.
    pub fn is_about_width(&self) -> bool {
        matches!(self, Self::TooManyCells { .. } | Self::TooFewCells { .. })
    }

    /// Whether a cell cannot be read, as may be so only because its line is cut short.
    pub(super) fn is_about_cell(&self) -> bool {
        !matches!(self, Self::RivalColumn(_) | Self::Unassigned)
    }

    /// As a refusal of the whole of `input`.
    pub fn of(self, input: &str) -> ReadError {
        ReadError { input: input.into(), line: None, column: None, cause: Box::new(self) }
    }

    pub fn at(self, input: &str, line: u64) -> ReadError {
        ReadError { line: Some(line), ..self.of(input) }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, cause, .. } = self;
        match (self.line, self.column) {
            (None, _) => write!(f, "cannot read {input}: {cause}"),
            (Some(line), None) => write!(f, "{input}, line {line}: {cause}"),
            (Some(line), Some(column)) => {
                write!(f, "{input}, line {line}, column {column}: {cause}")
            }
        }
    }
}

impl std::error::Error for ReadError {}
