//! Words of failure that stand anywhere but in the result of a unit that failed.

use std::cell::OnceCell;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use crate::input::cell::{FAILURES, Shape, are_numbered_alike, is_truth, looks_numeric, tokens_of};
use crate::input::{Cause, Criterion, Excerpt, Selection};

/// What speaks of a failure, besides the words that count as one.
const MORE_WORDS: &str = r"not[ _-]?(good|pass\w*)|(reject|defect|rework)\w*|scrap(ped)?|fault[sy]?|out of [a-z]+|pass(ed)?\W{1,4}false";

/// What is no failure in prose: the title `Pass/Fail report`, the name Ng and the unit ng.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    let (pass, or) = (r"\b(pass(ed)?|ok|go|good|accept)", r"( ?/ ?|[_-]| or |)");
    pattern(&format!(
        r"{pass}{or}(fail\w*|ng|nok|no.?go|bad|reject)|fail\w*{or}pass\w*|\b(?-i:[Nn]g)\b"
    ))
});

/// The ends of `Failed units: 3` and the starts of `117 passed, 3 failed`.
static TOTAL_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    let end = r"\s*%?\.?\s*($|[,;|()/]|\s\d|\s\w+\s*[:=])";
    pattern(&format!(
        r"^(?:[\w ()%\x22]{{0,16}}[:=,]|)[\s,]*(\d+(?:\.\d+)?|none|no?|off|false|-$){end}"
    ))
});
static TOTAL_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[,;(#:]|\.\s|==\s|passed\s)\s*(\d+|no|zero)\s+(?:[a-z]+\s+)?$")
});

/// A failure that is spoken of, and that no counted one accounts for so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    pub line: Option<u64>,
    /// The column beside the result, counted from 1, if it is in one.
    pub column: Option<usize>,
    pub text: String,
    /// The number of failures, if it is a total. As many counted ones account for it.
    pub total: Option<u64>,
}

pub struct Mentions {
    own_words: Vec<String>,
    words: OnceCell<Regex>,
    ignored: Vec<String>,
    /// A live input keeps them all, since a run can go on with options that settle some.
    keeps_all: bool,
    found: Vec<Mention>,
    /// The lines since the last row, which could be about the next.
    pending: Vec<Mention>,
    /// The last row, if it failed.
    failed_row: String,
}

/// More lines than this between two rows are about neither.
const MOST_PENDING: usize = 1000;

impl Mentions {
    pub fn new(criterion: &Criterion, selection: &Selection, keeps_all: bool) -> Self {
        let own = if let Criterion::Words { fail, .. } = criterion { &fail[..] } else { &[] };
        let is_word = |w: &&String| w.len() > 2 && Shape::of(w) == Shape::Words && !is_truth(w);
        Self {
            own_words: own.iter().filter(is_word).map(|word| regex::escape(word.trim())).collect(),
            words: OnceCell::new(),
            ignored: selection.ignore.clone(),
            keeps_all,
            found: Vec::new(),
            pending: Vec::new(),
            failed_row: String::new(),
        }
    }

    /// A quick look, which most rows end at.
    #[inline]
    pub fn has_word(&self, text: &[u8]) -> bool {
        self.words().is_match(text)
    }

    pub fn ignores(&self, text: &str) -> bool {
        self.ignored.iter().any(|part| Mention::has_part(text, part))
    }

    /// What a title, a remark or a command's output says about failures, unless it is that there
    /// are none.
    pub fn in_prose(&self, text: &str, line: Option<u64>) -> Option<Mention> {
        if !self.has_word(text.as_bytes()) || self.ignores(text) {
            return None;
        }
        let rest = HARMLESS.replace_all(text.as_bytes(), &b""[..]);
        let total_at = |word: regex::bytes::Match<'_>| {
            let (before, after) =
                (&rest[word.start().saturating_sub(40)..word.start()], &rest[word.end()..]);
            let figure = TOTAL_AFTER.captures(after).or_else(|| TOTAL_BEFORE.captures(before))?;
            let number: f64 = String::from_utf8_lossy(&figure[1]).parse().unwrap_or(0.0);
            // In `U3 failed: 1` the number is a code.
            let is_named =
                tokens_of(&String::from_utf8_lossy(before)).any(|t| Shape::of(t) == Shape::Code);
            let total = if figure[0].contains(&b'%') { number.min(1.0) } else { number };
            (total == 0.0 || !is_named).then_some(total.ceil() as u64)
        };
        let total = self.words().find_iter(&rest).map(total_at).fold_options(0, u64::max);
        (total != Some(0)).then(|| Mention { line, column: None, text: text.into(), total })
    }

    /// Takes in a line that is no row.
    pub fn note_line(&mut self, text: &str, line: u64, could_be_result: bool) {
        let is_above = |m: &mut Mention| {
            m.line == Some(line - 1)
                && m.total.is_none()
                && tokens_of(text).all(looks_numeric)
                && tokens_of(&m.text).count() == tokens_of(text).count()
        };
        // A small table of totals has its figures under their labels.
        let text = &match self.pending.pop_if(is_above) {
            Some(labels) => tokens_of(&labels.text)
                .zip(tokens_of(text))
                .map(|(a, b)| format!("{a}: {b}"))
                .join(", "),
            None => text.into(),
        };
        if could_be_result && !self.ignores(text) {
            return self.add(Mention {
                line: Some(line),
                column: None,
                text: text.into(),
                total: None,
            });
        }
        let mention = self.in_prose(text, Some(line));
        self.pending.extend(
            mention.filter(|m| self.failed_row.is_empty() || !m.is_about(&self.failed_row)),
        );
        if self.pending.len() > MOST_PENDING {
            self.flush();
        }
    }

    /// Takes in a row of data that has not failed.
    #[inline]
    pub fn note_other_row(&mut self) {
        if !self.pending.is_empty() {
            self.flush();
        }
        self.failed_row.clear();
    }

    pub fn note_failed_row(&mut self, text: String) {
        self.pending.retain(|mention| !mention.is_about(&text));
        self.flush();
        self.failed_row = text;
    }

    /// Gives up waiting for a failed row that the lines since the last could be about.
    #[cold]
    pub fn flush(&mut self) {
        std::mem::take(&mut self.pending).into_iter().for_each(|mention| self.add(mention));
    }

    pub fn add(&mut self, mention: Mention) {
        let is_no_weaker = |old: &Mention| {
            old.total.is_none() || mention.total.is_some() && old.total >= mention.total
        };
        if self.keeps_all || !self.found.last().is_some_and(is_no_weaker) {
            self.found.push(mention);
        }
    }

    #[inline]
    pub fn has_any(&self) -> bool {
        !self.found.is_empty()
    }

    /// Those that have been found since the last call.
    pub fn take(&mut self) -> Vec<Mention> {
        std::mem::take(&mut self.found)
    }

    fn words(&self) -> &Regex {
        self.words.get_or_init(|| {
            let words = FAILURES.iter().map(|word| word.replace(' ', "[ _-]?"));
            let words = words.chain(self.own_words.iter().cloned()).join("|");
            pattern(&format!(r"fail[a-z]*|(\b|_)({MORE_WORDS}|{words})\d{{0,2}}(\b|_)"))
        })
    }
}

impl Mention {
    /// Whether the user's `part` stands in `text`, in any letter case and with any separator.
    pub fn has_part(text: &str, part: &str) -> bool {
        let [text, part] = [text, part].map(|text| tokens_of(text).join(" ").to_lowercase());
        !part.is_empty() && format!(" {text}").contains(&format!(" {part}"))
    }

    pub fn cause(&self) -> Cause {
        let text = Excerpt::of(&self.text);
        if self.column.is_some() { Cause::RivalColumn(text) } else { Cause::Uncounted(text) }
    }

    /// Whether it can be about the failed `row` next to it, since it names no other unit.
    fn is_about(&self, row: &str) -> bool {
        let pairs = || tokens_of(&self.text).cartesian_product(tokens_of(row));
        self.total.is_none()
            && (pairs().any(|(ours, theirs)| ours == theirs && Shape::of(ours) == Shape::Code)
                || pairs()
                    .all(|(ours, theirs)| ours == theirs || !are_numbered_alike(ours, theirs)))
    }
}

fn pattern(text: &str) -> Regex {
    let mut builder = RegexBuilder::new(text);
    builder.unicode(false).case_insensitive(true).build().expect("its words are escaped")
}
