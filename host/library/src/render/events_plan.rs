//! The text of a plan for failures in an exposure.

use super::acceptance_plan::{shortened, thresholds};
use crate::design::{Basis, EventsDesign, FixedExposure, Risks, TableRow, complement};
use crate::format::{columns, counted, exact, row, significant, stated_rate, tidy, up_to_digits};

pub fn text(design: &EventsDesign) -> String {
    let (table, comparison) =
        (columns(&table_rows(design), 0), columns(&comparison_rows(design), 1));
    format!("{}\n\n{table}\n{comparison}", heading(design))
}

pub fn heading(design: &EventsDesign) -> String {
    let EventsDesign { in_ticks, clock, requested, on_test, .. } = design;
    let [good, bad] =
        [in_ticks.requested.aql, in_ticks.requested.rql].map(|rate| clock.describe(rate));
    let [alpha, beta] = [requested.alpha, requested.beta].map(stated_rate);
    let [power, confidence] = [requested.alpha, requested.beta].map(complement).map(stated_rate);
    let (looks, longest) = (clock.looks(&in_ticks.plan.schedule), clock.shown(in_ticks.max_n));
    let stated = format!(
        "Acceptance plan for {good} (the AQL) against {bad} (the RQL),\nwith alpha {alpha} and beta {beta}.{}",
        thresholds(&in_ticks.plan)
    );
    let heading = match design.basis {
        Basis::Demonstration => format!(
            "Demonstration that a product is better than one with {bad}, at {confidence} confidence.\n\
             Test for an exposure of {longest} and allow {}. Decide {looks}.\n\
             To pass {power} of the time, a product needs {good} (the AQL).",
            counted(in_ticks.most_failures(), "failure")
        ),
        Basis::AnyBatch => format!(
            "{stated}\nDecide after rows of any size. A run that gets to an exposure of {longest} \
             between the two is undecided."
        ),
        _ => format!("{stated}\nDecide {looks}, and stop by an exposure of {longest}."),
    };
    match on_test {
        1 => heading,
        _ => format!(
            "{heading}\nThe exposure is the sum over {on_test} units on test, with failed ones replaced at once."
        ),
    }
}

pub fn table_rows(design: &EventsDesign) -> Vec<Vec<String>> {
    let clock = design.clock;
    let line = |line: &TableRow| {
        let cell = |text: Option<String>| text.unwrap_or("-".into());
        let [accept, reject] =
            [line.accept_from, line.reject_until].map(|at| at.map(|ticks| clock.exposure(ticks)));
        let accept_after =
            |units: u64| cell(accept.map(|at| exact(up_to_digits(at / units as f64, 6))));
        let mut cells =
            row![line.failures, accept_after(1), cell(reject.map(|at| exact(tidy(at, 6))))];
        cells.extend((design.on_test > 1).then(|| accept_after(design.on_test)));
        cells
    };
    let mut names = row!["failures", "accept from exposure", "reject until exposure"];
    names.extend((design.on_test > 1).then(|| "accept from, by the clock".into()));
    shortened(names, design.in_ticks.table.iter().map(line).collect())
}

pub fn comparison_rows(design: &EventsDesign) -> Vec<Vec<String>> {
    let line = |name: &str, risks: Risks| {
        let [alpha, beta] = risks.figures();
        row![name, alpha, beta, significant(risks.asn_aql, 5), significant(risks.asn_rql, 5)]
    };
    let mut rows = vec![row!["", "alpha", "beta", "mean exposure at AQL", "mean exposure at RQL"]];
    if design.basis == Basis::AnyBatch {
        let [alpha, beta] = design.in_ticks.claimed_risks().figures();
        rows.push(row!["this plan, at most", alpha, beta, "-", "-"]);
        rows.push(line("at every moment", design.risks));
    } else {
        rows.push(line("this plan", design.risks));
    }
    let FixedExposure { n, c, alpha, beta } = design.fixed;
    rows.push(line(&format!("fixed length, c {c}"), Risks { alpha, beta, asn_aql: n, asn_rql: n }));
    rows
}
