//! Numbers and hypotheses as people type them.

use anyhow::{Context, Result, anyhow, bail, ensure};
use deciban::{Hypothesis, Interval, Region};

use crate::excerpt::Excerpt;

/// A number that may be infinite, or end in `%` or `ppm`.
pub fn extended(text: &str) -> Result<f64> {
    let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
    scaled(text, 0).with_context(|| format!("{} is not a number{hint}", Excerpt::of(text)))
}

/// The same, times 10 to the `power`. It makes no error, since a reader tries it on every cell.
pub(crate) fn scaled(text: &str, power: i32) -> Option<f64> {
    let typed = text.trim().replace('\u{2212}', "-").to_lowercase();
    let (digits, shift) = match (typed.strip_suffix('%'), typed.strip_suffix("ppm")) {
        (Some(digits), _) => (digits.trim_end(), 2),
        (_, Some(digits)) => (digits.trim_end(), 6),
        _ => (typed.as_str(), 0),
    };
    // Moving the exponent gives the float nearest to what was typed; dividing may not.
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
    let parsed = match exponent.parse::<i64>() {
        Ok(exponent) if shift != power && !mantissa.ends_with(char::is_alphabetic) => {
            format!("{mantissa}e{}", exponent.saturating_add((power - shift).into())).parse()
        }
        _ => digits.parse::<f64>(),
    };
    parsed.ok().filter(|value| !value.is_nan())
}

/// A finite number.
pub fn number(text: &str) -> Result<f64> {
    let value = extended(text)?;
    ensure!(value.is_finite(), "{} is not a finite number", Excerpt::of(text));
    Ok(value)
}

/// A number from 0 to 1.
pub fn rate(text: &str) -> Result<f64> {
    let value = number(text)?;
    ensure!(Interval::UNIT.contains(value), "{text} is not from 0 to 1; write 5% or 0.05");
    Ok(value)
}

/// A whole number, also as `2e12` or `50.0`.
pub fn count(text: &str) -> Result<u64> {
    let whole = || -> Option<u64> {
        let typed = text.trim().to_lowercase();
        let (mantissa, exponent) = typed.split_once('e').unwrap_or((&typed, "0"));
        let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        format!("{integer}{fraction}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
    };
    (text.parse().ok().or_else(whole))
        .with_context(|| format!("{} is not a whole number from 0 to 2^64 - 1", Excerpt::of(text)))
}

/// Two numbers with a comma between them.
pub fn interval(text: &str) -> Result<Interval> {
    match numbers(text)?[..] {
        [lower, upper] if lower < upper => Ok(Interval::new(lower, upper)),
        [_, _] => Err(deciban::Error::EmptyInterval.into()),
        _ => bail!("an interval is two numbers, as in [0,0.5]"),
    }
}

fn numbers(text: &str) -> Result<Vec<f64>> {
    items(text).iter().map(|item| extended(item)).collect()
}

/// The items of a list, with decimal points.
pub(crate) fn items(text: &str) -> Vec<String> {
    // Spreadsheets that use the decimal comma separate arguments by semicolons.
    let list = if text.contains(';') { text.replace(',', ".") } else { text.to_owned() };
    list.split([',', ';']).map(String::from).collect()
}

/// A hypothesis such as `0.5` or `cauchy(0,0.707) in [0,inf]`.
pub fn hypothesis(text: &str) -> Result<Hypothesis> {
    let typed = text.to_lowercase();
    let Some((name, rest)) = typed.split_once('(') else {
        let hint = |error| anyhow!("{error}, nor a density such as beta(1,1)");
        return number(text).map(Hypothesis::point).map_err(hint);
    };
    let (arguments, restriction) = rest.split_once(')').context("a closing bracket is missing")?;
    let density = match (name.trim(), &numbers(arguments)?[..]) {
        ("beta", &[a, b]) => Hypothesis::beta(a, b),
        ("uniform", &[lower, upper]) => Hypothesis::uniform(lower, upper),
        ("normal", &[mean, sd]) => Hypothesis::normal(mean, sd),
        ("cauchy", &[location, scale]) => Hypothesis::cauchy(location, scale),
        ("student", &[location, scale, df]) => Hypothesis::student(location, scale, df),
        _ => bail!(
            "the densities are beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD), \
             cauchy(LOCATION,SCALE) and student(LOCATION,SCALE,DF)"
        ),
    };
    if restriction.trim().is_empty() {
        return Ok(density);
    }
    let bracketed = restriction.trim_end().strip_suffix(']').and_then(|rest| rest.split_once('['));
    let region = match bracketed.map(|(word, ends)| (word.trim(), ends)) {
        Some(("in", ends)) => Region::Within(interval(ends)?),
        Some(("outside", ends)) => Region::Outside(interval(ends)?),
        _ => bail!("only `in [LOWER,UPPER]` or `outside [LOWER,UPPER]` can follow a density"),
    };
    Ok(Hypothesis { region, ..density })
}

/// The text that [`hypothesis`] reads back exactly.
pub fn write_hypothesis(hypothesis: &Hypothesis) -> String {
    hypothesis.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_rate_is_the_same_float() {
        for text in ["0.0007", "0.07%", "0.07 %", "700ppm", "7e2 PPM", "7e-4"] {
            assert_eq!(rate(text).unwrap(), 0.0007, "{text}");
        }
        for text in ["", "%", "nan", "inf", "5", "-1%", "0,05", "1e%"] {
            assert!(rate(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_are_exact_or_refused() {
        assert_eq!(count("18446744073709551615").unwrap(), u64::MAX);
        assert_eq!(count("1.234567890123456789e18").unwrap(), 1_234_567_890_123_456_789);
        assert_eq!(count("50.00").unwrap(), 50);
        for text in ["18446744073709551616", "2e19", "-1", "1.5", "1e-1", "", "."] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn hypotheses_read_back_as_written() {
        let one_sided = Hypothesis::cauchy(0.0, 0.707).within(0.0, f64::INFINITY);
        assert_eq!(hypothesis(" Cauchy (0, .707) IN [ 0, Inf ] ").unwrap(), one_sided);
        for text in ["1e-12", "beta(1,2.5)", "student(-1,2,3) outside [-0.1,0.1]", "uniform(1,10)"]
        {
            assert_eq!(write_hypothesis(&hypothesis(text).unwrap()), text);
        }
    }
}
