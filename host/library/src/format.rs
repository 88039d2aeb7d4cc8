//! Numbers and tables for people to read.

use std::f64::consts::LN_10;

use deciban::sequential::Schedule;

/// `value` to `digits` significant digits, in plain notation where that is short.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let scientific = format!("{value:.*e}", digits - 1);
    match scientific.rsplit('e').next().and_then(|exponent| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..7) => {
            format!("{value:.*}", (digits as i32 - 1 - exponent).max(0) as usize)
        }
        _ => scientific,
    }
}

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    let plain = value == 0.0 || (1e-4..1e15).contains(&value.abs());
    if plain { value.to_string() } else { format!("{value:e}") }
}

/// `exp(ln_value)` to `digits` significant digits, even beyond the range of an `f64`.
pub fn from_log(ln_value: f64, digits: usize) -> String {
    if ln_value.abs() < 700.0 || !ln_value.is_finite() {
        return significant(ln_value.exp(), digits);
    }
    let log10 = ln_value / LN_10;
    if log10.abs() > 1e9 {
        return format!("10^({})", significant(log10, 10));
    }
    let (mantissa, exponent) = (10f64.powf(log10 - log10.floor()), log10.floor());
    let rounded = format!("{mantissa:.*e}", digits.min(4) - 1);
    let (mantissa, carry) = rounded.split_once('e').unwrap_or((&rounded, "0"));
    format!("{mantissa}e{}", exponent + f64::from(carry != "0"))
}

/// A probability that was computed.
pub fn percent(probability: f64) -> String {
    match probability {
        0.001.. => format!("{:.2}%", 100.0 * probability),
        0.0 => "0".into(),
        _ => significant(probability, 3),
    }
}

/// A risk or an upper bound, rounded up: the text reads back as no less.
pub fn at_most(probability: f64) -> String {
    percent(round_up(probability))
}

/// Up to the digits that [`percent`] shows, so that a bound stays one when printed.
pub fn round_up(risk: f64) -> f64 {
    to_shown_digits(risk, 1.0)
}

/// The same for a bound from below.
pub fn round_down(bound: f64) -> f64 {
    to_shown_digits(bound, -1.0)
}

fn to_shown_digits(value: f64, direction: f64) -> f64 {
    let digits = if value >= 0.001 { (value.log10().floor() + 5.0) as usize } else { 3 };
    to_digits(value.max(0.0), digits, direction)
}

/// A simulated risk, rounded up to a whole percentage.
pub fn whole_percent(risk: f64) -> String {
    format!("{}%", tidy(100.0 * risk, 12).ceil())
}

/// A rate as it was most likely typed.
pub fn stated_rate(rate: f64) -> String {
    let in_percent = tidy(100.0 * rate, 13);
    if rate >= 1e-4 { format!("{in_percent}%") } else { exact(rate) }
}

/// `value` rounded to `digits` significant digits.
pub fn tidy(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The same for a value that is not negative, rounded up.
pub fn up_to_digits(value: f64, digits: usize) -> f64 {
    to_digits(value, digits, 1.0)
}

/// Rounds through the decimal text, since dividing by the last digit moves an exact 7% to 7.01%.
fn to_digits(value: f64, digits: usize, direction: f64) -> f64 {
    let nearest = tidy(value, digits);
    let last_digit = 10f64.powf(value.log10().floor() + 1.0 - digits as f64);
    let is_short = (value - nearest) * direction > 0.0;
    if is_short { tidy(nearest + direction * last_digit, digits) } else { nearest }
}

/// A mean number of samples.
pub fn mean_n(n: f64) -> String {
    if n < 1e6 { format!("{n:.1}") } else { format!("{n:.0}") }
}

/// "1 failure", "2 failures".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How often a plan looks at its counts, as the end of a sentence.
pub fn looks(&Schedule { min_n, batch, .. }: &Schedule) -> String {
    let step = if batch == 1 { "unit".into() } else { format!("batch of {batch}") };
    let start = if min_n > batch { format!(" from n = {min_n} on") } else { String::new() };
    format!("after each {step}{start}")
}

/// Lines of cells in aligned columns: the first `labels` to the left, the others to the right.
pub fn columns(rows: &[Vec<String>], labels: usize) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < labels { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// Sentences broken into lines that fit a terminal.
pub fn paragraph(text: &str) -> String {
    textwrap::fill(text, 96) + "\n"
}

/// A row for [`columns`], from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_next_digit() {
        assert_eq!(significant(9.9996, 4), "10.00");
        assert_eq!(significant(0.020_978_7, 5), "0.020979");
        assert_eq!(from_log(4000.0 * LN_10 - 1e-7, 3), "1.00e4000");
        assert_eq!(from_log(2.5f64.ln() - 4000.0 * LN_10, 2), "2.5e-4000");
    }

    #[test]
    fn stated_rates_lose_their_binary_noise() {
        assert_eq!([0.07, 0.001, 1e-9].map(stated_rate), ["7%", "0.1%", "1e-9"]);
    }
}
