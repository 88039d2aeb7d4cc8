//! An analysis in words.

use std::fmt;

use deciban::{Favoured, Interval, Summary, Tail};

use super::{Analysis, Correction, Data, History, Interpretation, SmallestEffect, show_hypothesis};
use crate::format::{columns, exact, from_log, paragraph, row, significant, stated_rate};

fn number(value: f64) -> String {
    significant(value, 5)
}

/// An interval with enough digits to tell its ends apart, and that number of digits.
fn interval(lower: f64, upper: f64) -> (usize, String) {
    let relative_width = (upper - lower) / lower.abs().max(upper.abs());
    let digits = if relative_width > 0.0 {
        (3.0 - relative_width.log10()).clamp(5.0, 16.0) as usize
    } else {
        5
    };
    (digits, format!("[{}, {}]", significant(lower, digits), significant(upper, digits)))
}

/// A Bayes factor: ten decimals from 0.001 to 1000, and otherwise ten significant digits.
fn factor(ln_value: f64) -> String {
    match ln_value.exp() {
        value @ 0.001..1000.0 => format!("{value:.10}"),
        _ => from_log(ln_value, 10),
    }
}

impl Interpretation {
    /// Which of two named hypotheses is favoured, and by how much.
    pub fn sentence(&self, h0: &str, h1: &str) -> String {
        let (winner, loser) = match self.evidence.favours() {
            Some(Favoured::H1) => (h1, h0),
            Some(Favoured::H0) => (h0, h1),
            None => return format!("The data favour neither {h0} nor {h1}."),
        };
        if self.ln_bf10.is_infinite() {
            return format!("The data are impossible under {loser}, which leaves {winner}.");
        }
        let factor = from_log(self.ln_bf10.abs(), 3);
        format!(
            "The data favour {winner} over {loser} by a factor of {factor}: {} evidence.",
            self.label
        )
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let odds = from_log(self.ln_bf10 + self.prior_odds.ln(), 5);
        vec![
            row!["BF10", factor(self.ln_bf10)],
            row!["BF01", factor(-self.ln_bf10)],
            row!["ln BF10", significant(self.ln_bf10, 10)],
            row![
                "P(H1)",
                format!(
                    "{} (odds {odds}, from prior odds {})",
                    number(self.p_h1),
                    exact(self.prior_odds)
                )
            ],
        ]
    }
}

impl Analysis {
    pub fn headline(&self) -> String {
        self.reading.sentence("H0", "H1")
    }

    /// Both hypotheses on one line.
    pub fn question(&self) -> String {
        let [h0, h1] = self.claims();
        format!("H0: {h0}; H1: {h1}.")
    }

    fn claims(&self) -> [String; 2] {
        [self.hypotheses.h0, self.hypotheses.h1].map(|hypothesis| {
            let relation = if hypothesis.as_point().is_some() { "=" } else { "~" };
            format!("{} {relation} {}", self.data.parameter(), show_hypothesis(&hypothesis))
        })
    }

    pub fn posterior_summary(&self) -> String {
        let Summary { median, lower, upper } = self.posterior;
        let ((digits, credible), level) = (interval(lower, upper), stated_rate(self.level));
        format!("median {}, {level} credible interval {credible}", significant(median, digits))
    }

    /// Each figure with its name.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let (level, [h0, h1]) = (stated_rate(self.level), self.claims());
        let Interval { lower, upper } = self.confidence_interval;
        let (estimate_digits, confidence) = interval(lower, upper);
        let mut rows = self.origin.rows();
        rows.extend([row!["H0", h0], row!["H1", h1]]);
        rows.extend(self.reading.rows());
        rows.push(row!["Under H1", self.posterior_summary()]);
        if let Data::Proportions(_) = self.data {
            let Summary { median, lower, upper } = self.posterior;
            let [median, lower, upper] = [median, lower, upper].map(|ln| from_log(ln, 4));
            rows.push(row!["", format!("as an odds ratio, {median} [{lower}, {upper}]")]);
        }
        rows.push(row![
            "Estimate",
            format!(
                "{}, {level} confidence interval {confidence}",
                significant(self.estimate, estimate_digits)
            )
        ]);
        let sides = if self.hypotheses.tail() == Tail::Both { "two-sided" } else { "one-sided" };
        let p_value = |p: f64| if p > 0.0 { number(p) } else { "below 1e-300".into() };
        rows.extend(self.p_value.map(|p| row!["p-value", format!("{} ({sides})", p_value(p))]));
        rows.extend(self.correction.iter().flat_map(Correction::rows));
        rows
    }

    /// The sentences that follow the figures, apart from the cautions.
    pub fn remarks(&self) -> Vec<String> {
        let smallest = self.sesoi.iter().map(|effect| effect.sentence(self.level));
        smallest.chain(self.sequential.iter().map(History::sentence)).collect()
    }

    /// The Bayes factor at each scale, as a table with the scales across.
    fn robustness_rows(&self) -> Vec<Vec<String>> {
        let (mut scales, mut factors) = (row!["Prior scale"], row!["BF10"]);
        for at in &self.robustness.scales {
            scales.push(
                significant(at.scale, 3)
                    + &at.name.map(|name| format!(" {name}")).unwrap_or_default(),
            );
            factors.push(from_log(at.ln_bf10, 3));
        }
        if scales.len() > 1 { vec![scales, factors] } else { Vec::new() }
    }
}

impl SmallestEffect {
    fn sentence(&self, level: f64) -> String {
        format!(
            "The smallest effect of interest, {}, has a likelihood ratio of {} against H0. The {} \
             confidence interval {} effects that large.",
            exact(self.value),
            from_log(self.ln_likelihood_ratio, 4),
            stated_rate(level),
            if self.ruled_out { "rules out" } else { "does not rule out" }
        )
    }
}

impl History {
    pub fn sentence(&self) -> String {
        let (upper, lower) =
            (exact(self.bf10_threshold), format!("1/{}", exact(self.bf01_threshold)));
        match self.first_crossing {
            Some(crossing) if crossing.favours == "h1" => {
                format!("BF10 first reaches {upper}, for H1, at n = {}.", crossing.step.n)
            }
            Some(crossing) => {
                format!("BF10 first falls to {lower}, for H0, at n = {}.", crossing.step.n)
            }
            None => format!("BF10 never reaches {upper} or {lower}."),
        }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.headline(), columns(&self.rows(), 2))?;
        if !self.robustness.scales.is_empty() {
            write!(f, "\n{}", columns(&self.robustness_rows(), 1))?;
        }
        let cautions = self.cautions.iter().map(|caution| format!("Caution: {caution}"));
        cautions.chain(self.remarks()).try_for_each(|text| write!(f, "\n{}", paragraph(&text)))?;
        let Some(history) = &self.sequential else { return Ok(()) };
        writeln!(f, "\n{:>10}  {:>12}  {:>12}", "n", "BF10", "ln BF10")?;
        history.steps.iter().try_for_each(|step| {
            writeln!(
                f,
                "{:>10}  {:>12}  {:>12}",
                step.n,
                from_log(step.ln_bf10, 5),
                significant(step.ln_bf10, 5)
            )
        })
    }
}
