//! Units of measurement in cells, headings and limits.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, ensure};
use deciban::Interval;

use super::{is_among, looks_numeric, tokens_of, words_of};
use crate::format::exact;
use crate::notation;

/// The spellings of each unit that takes a prefix. The first names it.
const BASES: [&[&str]; 22] = [
    &["V", "v", "volt"],
    &["A", "amp", "ampere"],
    &["ohm", "\u{3a9}", "\u{2126}"],
    &["Hz", "hz", "HZ", "hertz"],
    &["W", "watt"],
    &["F", "farad"],
    &["H", "henry"],
    &["s", "sec", "second"],
    &["m", "meter", "metre"],
    &["g", "gram"],
    &["N", "newton"],
    &["L", "l", "liter", "litre"],
    &["Pa", "pascal"],
    &["J", "joule"],
    &["K", "kelvin"],
    &["Nm"],
    &["bar"],
    &["Ah"],
    &["Wh"],
    &["VA"],
    &["Vpp"],
    &["Vrms"],
];

/// The spellings of units that take none.
const WITHOUT_PREFIX: [&[&str]; 9] = [
    &["\u{b0}C", "\u{2103}", "degC", "C"],
    &["\u{b0}F", "degF"],
    &["in", "inch"],
    &["dB"],
    &["dBm"],
    &["psi"],
    &["rpm"],
    &["min"],
    &["h"],
];

const PREFIXES: [(&[&str], i32); 8] = [
    (&["p", "pico"], -12),
    (&["n", "nano"], -9),
    (&["u", "\u{b5}", "\u{3bc}", "micro"], -6),
    (&["m", "milli"], -3),
    (&["c", "centi"], -2),
    (&["k", "K", "kilo"], 3),
    (&["M", "mega"], 6),
    (&["G", "giga"], 9),
];

const SHARES: [(&str, i32); 4] = [("%", -2), ("\u{2030}", -3), ("ppm", -6), ("ppb", -9)];

/// Instruments that write only capitals mean milli by these, and everyone else means mega.
const MILLI_OR_MEGA: [&str; 3] = ["MV", "MA", "MW"];

/// How a voltage or a current is measured, which does not change its unit.
const MODES: [&str; 2] = ["dc", "ac"];

/// A unit such as mV. One that is not known equals only itself.
#[derive(Clone, Debug)]
pub struct PhysicalUnit {
    text: String,
    /// What it measures, and which power of ten of that it is.
    known: Option<(&'static str, i32)>,
}

impl PhysicalUnit {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), known: look_up(text) }
    }

    pub fn known(text: &str) -> Option<Self> {
        Some(Self::new(text)).filter(|unit| unit.known.is_some())
    }

    pub fn prefixed(text: &str) -> Option<Self> {
        Some(Self::new(text)).filter(Self::has_prefix)
    }

    /// Whether the text is a unit, or would be one with a prefix in another letter case.
    pub fn resembles(text: &str) -> bool {
        let is_base = |base: &str| BASES[..6].iter().any(|names| is_among(names, base));
        let base = text.strip_prefix(['p', 'n', 'u', 'm', 'k', 'P', 'N', 'U', 'M', 'K']);
        look_up(text).is_some() || base.is_some_and(|base| is_base(base) || base == "S")
    }

    /// The unit in a heading such as `leak (mA)`, `leak/mA` or `[mA]`.
    pub fn in_heading(heading: &str) -> Option<Self> {
        // A small v by itself names a variable.
        let inner = Some(heading).filter(|heading| *heading != "v")?.trim_end_matches([')', ']']);
        let last = without_mode(inner).filter(|rest| rest.ends_with(' ')).unwrap_or(inner);
        let last = last.trim_end().rsplit(['(', '[', '/', '_', ' ']).next()?;
        let is_bracketed = inner.len() < heading.len() && !last.is_empty();
        let anywhere = || words_of(heading).skip(1).find_map(Self::prefixed);
        let is_unknown = is_bracketed && is_unit(last) || last != heading && Self::resembles(last);
        Self::known(last).or_else(anywhere).or_else(|| is_unknown.then(|| Self::new(last)))
    }

    /// The units with a prefix that a title or a heading has anywhere but after a number.
    pub fn hinted_in(text: &str) -> impl Iterator<Item = Self> {
        let pairs = std::iter::once("").chain(tokens_of(text)).zip(tokens_of(text));
        let tokens = pairs.filter(|(before, token)| !looks_numeric(before) && !is_quantity(token));
        // As in `VoutmV`.
        let end = |word: &str| {
            Self::prefixed(
                word.get(word.len().checked_sub(2)?..)
                    .filter(|end| end.ends_with(char::is_uppercase))?,
            )
        };
        tokens
            .flat_map(|(_, token)| words_of(token))
            .filter_map(move |word| Self::prefixed(word).or_else(|| end(word)))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The power of ten by which a number in this unit becomes one in `other`, if any does.
    pub fn exponent_to(&self, other: &Self) -> Option<i32> {
        match (self.known, other.known) {
            (Some((base, from)), Some((same, to))) if base == same => Some(from - to),
            _ => (self.text == other.text).then_some(0),
        }
    }

    pub fn has_prefix(&self) -> bool {
        self.known.is_some_and(|(_, exponent)| exponent != 0)
    }

    /// "the unit mV" or "no unit", for a message.
    pub fn describe(unit: Option<&Self>) -> String {
        unit.map_or("no unit".into(), |unit| {
            format!("the unit {}", crate::input::Excerpt::of(&unit.text))
        })
    }
}

fn without_mode(text: &str) -> Option<&str> {
    let (unit, mode) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let (front, back) = text.split_at_checked(2)?;
    let after_mode = || is_among(&MODES, front).then(|| back.trim_start());
    is_among(&MODES, mode).then_some(unit).or(text.strip_suffix(['=', '~'])).or_else(after_mode)
}

fn look_up(text: &str) -> Option<(&'static str, i32)> {
    if let Some(unit) = without_mode(text).map(|unit| unit.trim_end_matches([' ', '_'])) {
        // In SCPI's MVAC and UADC, the prefix is a small letter written large.
        let scpi = unit.strip_prefix(['M', 'U', 'N']).filter(|base| ["V", "A"].contains(base));
        let unit = scpi.map_or(unit.into(), |base| unit[..1].to_lowercase() + base);
        return look_up(&unit).filter(|(base, _)| ["V", "A"].contains(base));
    }
    // Symbols differ by letter case, and words do not.
    let spells = |text: &str, spelling: &str| {
        let singular = text.strip_suffix(['s', 'S']).unwrap_or(text);
        let is_word = spelling.len() > 2 && spelling.bytes().all(|byte| byte.is_ascii_lowercase());
        text == spelling
            || is_word && [text, singular].iter().any(|t| t.eq_ignore_ascii_case(spelling))
    };
    let among = |units: &[&[&'static str]], text: &str| {
        units.iter().find(|unit| unit.iter().any(|name| spells(text, name))).map(|unit| unit[0])
    };
    let share = SHARES.iter().find(|(name, _)| spells(text, name)).map(|&(_, power)| ("%", power));
    let plain =
        || among(&BASES, text).or_else(|| among(&WITHOUT_PREFIX, text)).map(|base| (base, 0));
    let prefixed = || {
        PREFIXES.iter().find_map(|&(prefixes, power)| {
            let base = prefixes.iter().find_map(|prefix| among(&BASES, text.strip_prefix(prefix)?));
            Some((base?, power))
        })
    };
    share.or_else(plain).or_else(prefixed).filter(|_| !MILLI_OR_MEGA.contains(&text))
}

/// Whether the text could be a unit, known or not. The `k7` of `4k7` and the `xFF` of `0xFF` are none.
fn is_unit(text: &str) -> bool {
    let is_symbol = |c: char| c.is_alphabetic() || "%\u{2030}\u{b0}\u{2103}".contains(c);
    let text = without_mode(text).and_then(|unit| unit.strip_suffix(' ')).unwrap_or(text);
    let stem =
        text.strip_suffix(['2', '3']).filter(|stem| stem.ends_with(['m', 's'])).unwrap_or(text);
    stem.starts_with(is_symbol)
        && stem.chars().all(|c| is_symbol(c) || "/\u{b2}\u{b3}\u{b7}".contains(c))
        && !stem.starts_with(['x', 'X'])
        && !stem.eq_ignore_ascii_case("e")
        && stem.len() <= 16
}

/// The number and the unit of a cell. If it has no unit, all of it is the number.
#[inline]
pub fn split_unit(text: &str) -> (&str, &str) {
    let has_power = |bytes: &[u8]| matches!(bytes, [.., b'm' | b's', b'2' | b'3']);
    let body = if has_power(text.as_bytes()) { &text[..text.len() - 1] } else { text };
    let end = body.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.').len();
    match text[end..].trim_start() {
        unit if end > 0 && !unit.is_empty() && is_unit(unit) => (&text[..end], unit),
        _ => (text, ""),
    }
}

/// For `<0.01` and `>2 GOhm`: on which side of its number the value lies, and that number.
pub fn split_bound(text: &str) -> Option<(Ordering, &str)> {
    let below = text.strip_prefix(['<', '\u{2264}']).map(|rest| (Ordering::Less, rest));
    let (side, rest) =
        below.or(text.strip_prefix(['>', '\u{2265}']).map(|r| (Ordering::Greater, r)))?;
    Some((side, rest.trim_start_matches(['=', ' '])))
}

/// Whether the text is a number or a bound on one, with or without a unit.
pub fn is_quantity(text: &str) -> bool {
    looks_numeric(split_unit(split_bound(text).map_or(text, |bound| bound.1)).0)
}

/// What a measurement must be to pass, as in `3.2V,3.4V` or `0,50`.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Both ends pass.
    pub interval: Interval,
    pub unit: Option<PhysicalUnit>,
}

impl Limits {
    /// What follows a number in the unit of the limits: a space and that unit, or nothing.
    pub fn suffix(&self) -> String {
        self.unit.as_ref().map(|unit| format!(" {}", unit.text())).unwrap_or_default()
    }

    /// The limits in the unit without a prefix, so that two spellings of them are equal.
    pub fn in_base_unit(&self) -> Interval {
        let power = self.unit.as_ref().and_then(|unit| unit.known).map_or(0, |known| known.1);
        let scale = |end: f64| notation::scaled(&exact(end), power).unwrap_or(end);
        Interval::new(scale(self.interval.lower), scale(self.interval.upper))
    }
}

impl From<Interval> for Limits {
    fn from(interval: Interval) -> Self {
        Self { interval, unit: None }
    }
}

impl PartialEq for Limits {
    fn eq(&self, other: &Self) -> bool {
        let is_comparable = match (&self.unit, &other.unit) {
            (Some(ours), Some(theirs)) => ours.exponent_to(theirs).is_some(),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        is_comparable && self.in_base_unit() == other.in_base_unit()
    }
}

impl FromStr for Limits {
    type Err = anyhow::Error;

    /// One unit serves for both ends if the other end is 0 or infinite.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let ends = notation::items(text);
        let ends: Vec<_> = ends.iter().map(|end| split_unit(end.trim())).collect();
        ensure!(ends.len() == 2, "limits are two numbers, as in 73.97,74.03 or 3.2V,3.4V");
        let unit = ends.iter().rfind(|end| !end.1.is_empty()).map(|end| PhysicalUnit::new(end.1));
        let value = |(digits, own): (&str, &str)| match &unit {
            Some(unit) if !own.is_empty() => {
                let power = PhysicalUnit::new(own).exponent_to(unit).context("the units differ")?;
                notation::scaled(digits, power).map_or_else(|| notation::extended(digits), Ok)
            }
            _ => notation::extended(digits),
        };
        let (lower, upper) = (value(ends[0])?, value(ends[1])?);
        let lacks_unit = |end: f64, own: &str| own.is_empty() && end != 0.0 && end.is_finite();
        let is_mixed = lacks_unit(lower, ends[0].1) || lacks_unit(upper, ends[1].1);
        ensure!(unit.is_none() || !is_mixed, "give both limits a unit, or neither");
        ensure!(lower < upper, deciban::Error::EmptyInterval);
        Ok(Self { interval: Interval::new(lower, upper), unit })
    }
}

/// The text that reads back as these limits.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = |end: f64| {
            self.unit.as_ref().filter(|_| end.is_finite()).map_or("", PhysicalUnit::text)
        };
        let Interval { lower, upper } = self.interval;
        write!(f, "{}{},{}{}", exact(lower), unit(lower), exact(upper), unit(upper))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_powers_of_ten_and_letter_case_matters() {
        let power = |from, to| PhysicalUnit::new(from).exponent_to(&PhysicalUnit::new(to));
        let pairs = [
            ("mV", "V"),
            ("\u{b5}A", "mA"),
            ("MOhm", "k\u{3a9}"),
            ("mm", "m"),
            ("ppm", "%"),
            ("Volts", "mV"),
            ("ms", "s"),
            ("MVAC", "Volt DC"),
            ("MOHM", "ohm"),
            ("MHZ", "Hz"),
        ];
        let powers = [-3, -3, 3, -3, -4, 3, -3, -3, 6, 6];
        assert_eq!(pairs.map(|(from, to)| power(from, to)), powers.map(Some));
        for (from, to) in [("MV", "V"), ("mA", "V"), ("min", "in"), ("dBm", "dB"), ("ft", "m")] {
            assert_eq!(power(from, to), None, "{from}");
        }
    }

    #[test]
    fn a_cell_splits_only_into_a_number_and_a_plausible_unit() {
        assert_eq!(split_unit("1.5e-3 mA"), ("1.5e-3", "mA"));
        assert_eq!(split_unit("4mm2"), ("4", "mm2"));
        assert!(
            ["4k7", "0xFF", "3e", "5 or so", "2027-01-02", "SN1", "V"]
                .iter()
                .all(|text| !is_quantity(text))
        );
    }

    #[test]
    fn limits_are_equal_in_any_spelling() {
        let limits = |text: &str| text.parse::<Limits>().unwrap();
        assert_eq!(limits("3200mV,3.4V"), limits("3200 mV,3400 mV"));
        assert_ne!(limits("3.2V,3.4V"), limits("3.2mV,3.4mV"));
        assert_eq!(limits("2MOhm,inf").to_string(), "2MOhm,inf");
        assert!(["1V,2A", "1mV,2", "2,1", "1"].iter().all(|text| text.parse::<Limits>().is_err()));
    }
}
