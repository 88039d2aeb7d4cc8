//! What a number format adds to the meaning of a number: a unit, or a percent sign.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::input::cell::PhysicalUnit;
use crate::notation;

/// Quoted text, an escape, padding, a bracket, a word of the format language, or one character.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?is)"[^"]*"|[\\_*].|\[.*?\]|general|e[+-]|."#).unwrap());
/// Currency signs, and the spaces, signs and parentheses around a number.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\s()+-]+|[A-Z]{0,2}\p{Sc}[\s()+-]*|[\s()+-]+$").unwrap());

pub static PLAIN: Format =
    Format { before: String::new(), after: String::new(), is_percent: false, is_unclear: false };

#[derive(Clone, PartialEq)]
pub struct Format {
    before: String,
    after: String,
    pub is_percent: bool,
    /// Whether it scales the number, or has different units for different values.
    pub is_unclear: bool,
}

impl Format {
    /// From a code such as `0.0" mV";[Red]-0.0" mV"`.
    pub fn from_code(code: &str) -> Self {
        let tokens = TOKEN.find_iter(code).map(|token| token.as_str()).collect_vec();
        match tokens.split(|token| *token == ";").filter_map(Self::of_section).all_equal_value() {
            Ok(format) => format,
            Err(different) => Self { is_unclear: different.is_some(), ..PLAIN.clone() },
        }
    }

    /// Writes every digit, however few the format shows.
    pub fn write(&self, number: f64, text: &mut Vec<u8>) {
        let percent = || notation::scaled(&number.to_string(), 2).unwrap_or(f64::NAN);
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format(if self.is_percent { percent() } else { number });
        let digits = digits.strip_suffix(".0").unwrap_or(digits);
        // 1.234 could be taken for thousands. 1.2340 cannot, whatever decimal mark is stated.
        let pad =
            if digits.rsplit_once('.').is_some_and(|(_, end)| end.len() == 3) { "0" } else { "" };
        let space = |text: &str| if text.is_empty() { "" } else { " " };
        let (before, sign, after) =
            (&self.before, if self.is_percent { "%" } else { "" }, &self.after);
        for part in [before, space(before), digits, pad, sign, space(after), after] {
            text.extend(part.as_bytes());
        }
    }

    /// `None` for a section that says nothing of numbers, as `"-"??` for zero and `@` for text.
    fn of_section(tokens: &[&str]) -> Option<Self> {
        let is_digit =
            |token: &&str| "0#?@".contains(token) || token.eq_ignore_ascii_case("general");
        let first = tokens.iter().position(is_digit)?;
        let is_figure = |token: &&&str| ".123456789/".contains(**token);
        let last = tokens.iter().rposition(is_digit)?;
        let end = last + 1 + tokens[last + 1..].iter().take_while(is_figure).count();
        let (before, after) = (shown(&tokens[..first]), shown(&tokens[end..]));
        let percents = tokens.iter().filter(|token| **token == "%").count();
        // A comma that no digit follows divides by 1,000, and added digits can scale too.
        let is_unclear = tokens[end..].contains(&",")
            || tokens.windows(2).any(|pair| pair == [",", "."])
            || percents > 1
            || after.starts_with(|letter: char| letter.is_ascii_digit())
            || before.ends_with(|letter: char| letter.is_ascii_digit())
            || tokens[first..end].iter().any(|token| token.len() > 1 && token.contains('.'));
        // In front of a number with a unit, text only names it.
        let before =
            if after.is_empty() { before.trim_end_matches('.').into() } else { String::new() };
        let format = Self { before, after, is_percent: percents == 1, is_unclear };
        let is_blank = tokens[first..end].iter().all(|token| "?@".contains(token));
        (!is_blank || format != PLAIN).then_some(format)
    }
}

/// The text that the tokens on one side of a number show, without decoration.
fn shown(tokens: &[&str]) -> String {
    let parts = tokens.iter().map(|token| match token.as_bytes() {
        [b'"', ..] => token.trim_matches('"'),
        [b'\\', ..] => &token[1..],
        // The place for a currency can hold a unit.
        [b'[', b'$', ..] => {
            let symbol = token[2..].split(['-', ']']).next();
            symbol.filter(|symbol| PhysicalUnit::known(symbol).is_some()).unwrap_or("")
        }
        [b'[' | b'_' | b'*' | b'%', ..] => "",
        _ => token,
    });
    DECORATION.replace_all(&parts.collect::<String>(), "").trim().into()
}
