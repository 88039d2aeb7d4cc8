//! The text of a plan that stops at a Bayes factor, without stated risks.

use crate::design::{EvidenceDesign, Operating};
use crate::format::{at_most, columns, exact, looks, mean_n, percent, row};

pub const CAUTION: &str = "\
The rates are averages over all that a hypothesis allows, so this plan cannot accept
or reject a lot. For that, state the risks with `aql` and `rql`.";

pub fn text(design: &EvidenceDesign) -> String {
    format!("{}\n\n{}\n{CAUTION}\n", heading(design), columns(&rows(design), 1))
}

pub fn heading(design: &EvidenceDesign) -> String {
    let EvidenceDesign { h0, h1, max_n, .. } = design;
    let (looks, [bf10, bf01]) =
        (looks(&design.plan.schedule), [design.bf10, design.bf01].map(exact));
    format!(
        "Sequential test of the failure rate: H0 {h0} against H1 {h1}.\n\
         Decide {looks}: H1 at BF10 {bf10}, H0 at 1/{bf01}, stop by n = {max_n}."
    )
}

pub fn rows(design: &EvidenceDesign) -> Vec<Vec<String>> {
    // The wrong verdict is a risk, and is rounded up.
    let line = |name: &str, found: Operating, [for_h0, for_h1]: [fn(f64) -> String; 2]| {
        row![
            name,
            for_h0(found.for_h0),
            for_h1(found.for_h1),
            percent(found.undecided),
            mean_n(found.mean_n)
        ]
    };
    vec![
        row!["", "stops for H0", "stops for H1", "undecided", "mean n"],
        line("if H0 is true", design.under_h0, [percent, at_most]),
        line("if H1 is true", design.under_h1, [at_most, percent]),
    ]
}
