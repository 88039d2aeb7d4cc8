//! The words with which logs record a result, or the lack of one.

use deciban::sequential::Outcome;

use super::looks_numeric;
use crate::input::{Cause, Excerpt};

const PASSES: &[&str] = &["pass", "passed", "ok", "good", "go", "conforming", "accept", "accepted"];
#[rustfmt::skip]
pub const FAILURES: &[&str] = &[
    "fail", "failed", "ng", "nok", "not ok", "bad", "nogo", "no-go", "no go", "defective",
    "nonconforming", "reject", "rejected",
];

/// What programs write in an empty cell. No group is called any of these.
const NOT_AVAILABLE: &[&str] = &["", "na", "n/a", "#n/a", "nan"];

/// What else people, spreadsheets and instruments write in place of a value.
#[rustfmt::skip]
const NO_VALUE: &[&str] = &[
    "null", "none", "missing", ".", "-", "--", "---", "----", "\u{2013}", "\u{2014}", "?", "error",
    "err", "skip", "skipped", "timeout", "timed out", "time out", "invalid", "abort", "aborted",
    "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "ol", "o.l", "o.l.", "ovl", "ovld",
    "ovf", "over", "overload", "overflow", "overrange", "over range", "underrange", "under range",
    "inf", "infinity",
];

/// Words that suggest a failure without being enough to count one.
#[rustfmt::skip]
const TROUBLE: &[&str] = &[
    "failure", "failing", "fails", "fault", "faulty", "open", "short", "dead", "broken", "crash",
    "crashed", "scrap", "rework", "defect", "out", "not",
];

/// SCPI instruments send 9.9e37 for an overload and 9.91e37 for no number; some send 9.99e37.
const SCPI_CODES: std::ops::RangeInclusive<f64> = 9.899e37..=1e38;

pub fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn is_not_available(text: &str) -> bool {
    is_among(NOT_AVAILABLE, text)
}

pub fn is_truth(text: &str) -> bool {
    is_among(&["true", "false"], text)
}

/// Whether the text is a result without any option.
pub fn is_result_word(text: &str) -> bool {
    is_pass_word(text) || is_failure_word(text)
}

pub fn is_pass_word(text: &str) -> bool {
    is_among(PASSES, text)
}

pub fn is_failure_word(text: &str) -> bool {
    is_among(FAILURES, without_detail(text))
}

/// `FAIL` for `FAIL(HI)` or `FAIL: open`. Only a failure may have details; a pass with any is doubtful.
fn without_detail(text: &str) -> &str {
    let hyphen = text.find('-').filter(|_| !text.eq_ignore_ascii_case("no-go"));
    let end = text.find(['(', '[', ':', '_']).into_iter().chain(hyphen).min();
    end.filter(|&end| end > 0).map_or(text, |end| text[..end].trim_end())
}

pub fn words_of(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether the text reads like an instrument's complaint, as `VI_ERROR_TMO: Timeout expired` does.
pub fn mentions_error(text: &str) -> bool {
    words_of(text).any(|word| word.len() > 4 && is_among(NO_VALUE, word))
}

/// Whether the text starts like a failure or an invalid reading. `Fail/Pass` and `error?` are headings.
pub fn starts_with_trouble(text: &str) -> bool {
    let is_trouble = |word| [FAILURES, NO_VALUE, TROUBLE].iter().any(|list| is_among(list, word));
    words_of(text).next().is_some_and(is_trouble) && !text.contains(['/', '?'])
}

/// The same in any letter case, and with 1.0 the same as 1.
pub fn is_same_label(a: &str, b: &str) -> bool {
    let with_fraction = |text: &str| text.contains(['.', ',']);
    let value = |text: &str| text.replace(',', ".").parse::<f64>().ok();
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
            || (with_fraction(a) || with_fraction(b) || a.starts_with('+') || b.starts_with('+'))
                && value(a).is_some_and(|a| Some(a) == value(b))
    } else {
        let fold = |text: &str| text.trim().replace('\u{2212}', "-").to_lowercase();
        fold(a) == fold(b)
    }
}

/// What stands for no value: the usual words and codes, and those of the user.
#[derive(Clone, Debug, Default)]
pub struct Missing(pub Vec<String>);

impl Missing {
    pub fn has(&self, text: &str) -> bool {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        is_not_available(text)
            || is_among(NO_VALUE, text)
            || is_among(NO_VALUE, unsigned)
            || self.has_number(text, text.replace(',', ".").parse().unwrap_or(0.0))
    }

    /// The same, quickly, for a `text` that is the number `value`.
    #[inline]
    pub fn has_number(&self, text: &str, value: f64) -> bool {
        SCPI_CODES.contains(&value.abs()) || self.0.iter().any(|code| is_same_label(code, text))
    }
}

/// The meaning of each result that a log may have.
#[derive(Clone, Debug)]
pub struct Words {
    passes: Vec<String>,
    failures: Vec<String>,
    /// The short ones, packed.
    short: Vec<(u64, Outcome)>,
    is_default: bool,
}

impl Words {
    /// Words for both results replace the usual ones. Words for one result add to them.
    pub fn new(pass: &[String], fail: &[String]) -> Result<Self, Cause> {
        let is_in =
            |given: &[String], word: &str| given.iter().any(|g| is_same_label(g.trim(), word));
        if let Some(both) = pass.iter().find(|word| is_in(fail, word.trim())) {
            return Err(Cause::PassAndFail(Excerpt::of(both)));
        }
        let adds = pass.is_empty() || fail.is_empty();
        let list = |given: &[String], usual: &[&str], opposite: &[String]| {
            let usual = usual.iter().copied().filter(|word| adds && !is_in(opposite, word));
            given.iter().map(|word| word.trim()).chain(usual).map(String::from).collect()
        };
        let (passes, failures): (Vec<_>, Vec<_>) =
            (list(pass, PASSES, fail), list(fail, FAILURES, pass));
        let all = passes
            .iter()
            .map(|word| (word, Outcome::Pass))
            .chain(failures.iter().map(|word| (word, Outcome::Fail)));
        let short =
            all.filter_map(|(word, outcome)| Some((packed(word.as_bytes())?, outcome))).collect();
        Ok(Self { passes, failures, short, is_default: pass.is_empty() && fail.is_empty() })
    }

    /// The outcome of a cell that is one of the words, in any letter case. It is quick for short ones.
    #[inline]
    pub fn exactly(&self, cell: &[u8]) -> Option<Outcome> {
        let Some(cell) = packed(cell) else { return self.outcome(&String::from_utf8_lossy(cell)) };
        self.short.iter().find(|(word, _)| *word == cell).map(|&(_, outcome)| outcome)
    }

    pub fn outcome(&self, text: &str) -> Option<Outcome> {
        let has = |words: &[String], text: &str| words.iter().any(|word| is_same_label(word, text));
        let stem = Some(without_detail(text)).filter(|stem| stem.starts_with(char::is_alphabetic));
        if has(&self.passes, text) {
            return Some(Outcome::Pass);
        }
        (has(&self.failures, text) || stem.is_some_and(|stem| has(&self.failures, stem)))
            .then_some(Outcome::Fail)
    }

    /// Why `text`, which has no outcome, is refused.
    pub fn refusal(&self, text: &str) -> Cause {
        if self.is_default && (is_truth(text) || looks_numeric(text)) {
            Cause::NoDefaultMeaning(Excerpt::of(text))
        } else {
            Cause::NotResult(Excerpt::of(text))
        }
    }

    /// Whether `text` could be the start of something else, as 1 could be of 12.
    pub fn could_go_on(&self, text: &str) -> bool {
        let starts_with_it = |word: &String| word.to_lowercase().starts_with(&text.to_lowercase());
        self.failures.iter().any(starts_with_it)
    }

    /// Whether any result is a number, which a cell from another column could pass for.
    pub fn has_numbers(&self) -> bool {
        self.passes.iter().chain(&self.failures).any(|word| looks_numeric(word))
    }
}

/// Up to 7 bytes in lower case as one number. A leading 1 keeps different lengths apart.
#[inline]
fn packed(word: &[u8]) -> Option<u64> {
    let add = |packed: u64, byte: &u8| packed << 8 | u64::from(byte.to_ascii_lowercase());
    (word.len() < 8).then(|| word.iter().fold(1, add))
}
