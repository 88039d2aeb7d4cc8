//! The text and the page of a plan on measurements.

use deciban::Interval;

use super::{Page, Table};
use crate::design::measurement::{
    Look, MeasurementDesign, WIDENING, in_sds, raised_count_threshold,
};
use crate::design::{Requirement, Risks};
use crate::format::{
    at_most, columns, exact, mean_n, paragraph, row, significant, stated_rate, whole_percent,
};

/// The text shows about this many rows of the table. The page and the JSON have them all.
const ROWS_SHOWN: usize = 24;

const CAUTION: &str = "The risks hold only for normal values. A few measurements cannot show \
    defects that the normal curve does not predict; a pass/fail plan needs no such assumption.";

pub fn text(design: &MeasurementDesign) -> String {
    let stride = (2 * design.table.len()).div_ceil(ROWS_SHOWN);
    let is_shown = |&(index, look): &(usize, &Look)| {
        index < ROWS_SHOWN / 2 || (index + 1) % stride == 0 || look.n == design.max_n
    };
    let mut shown =
        decision_rows(design.table.iter().enumerate().filter(is_shown).map(|row| row.1));
    let hidden = design.table.len() + 1 - shown.len();
    shown.extend(
        (hidden > 0)
            .then(|| row!["", "", "", format!("({hidden} more rows in the JSON and the report)")]),
    );
    format!(
        "{}\n{}\n{}\n{}{}\n{}{}",
        heading(design),
        paragraph(&distance(design)),
        columns(&shown, 0),
        columns(&comparison_rows(design), 1),
        paragraph(&method(design)),
        columns(&departure_rows(design), 1),
        paragraph(CAUTION)
    )
}

pub fn page(design: &MeasurementDesign) -> Page {
    Page {
        title: "Acceptance plan on measurements".into(),
        headline: heading(design),
        remarks: vec![distance(design), method(design)],
        cautions: vec![CAUTION.into()],
        tables: vec![
            Table::named_columns("Risks and sample sizes", comparison_rows(design)),
            Table::named_columns("If the assumptions fail", departure_rows(design)),
            Table::named_columns("Decisions", decision_rows(design.table.iter())),
        ],
        ..Page::default()
    }
}

fn heading(design: &MeasurementDesign) -> String {
    let Requirement { aql, rql, alpha, beta } = design.requested;
    let [aql, rql, alpha, beta] = [aql, rql, alpha, beta].map(stated_rate);
    let (Interval { lower, upper }, unit) = (design.limits.interval, design.limits.suffix());
    let limits = match (lower.is_finite(), upper.is_finite()) {
        (true, true) => format!("from {} to {}", exact(lower), exact(upper)),
        (true, _) => format!("at least {}", exact(lower)),
        _ => format!("at most {}", exact(upper)),
    };
    let sd = design.sigma.map_or("an unknown standard deviation".into(), |sigma| {
        format!("a standard deviation of {}{unit}", exact(sigma))
    });
    let MeasurementDesign { min_n, max_n, batch, .. } = *design;
    let rule = match design.bf01.zip(design.bf10) {
        Some((bf01, bf10)) => format!(
            "It accepts at {} to 1 for the AQL, and rejects at {} to 1 for the RQL.\n\
             Decide after each {}{}, and stop by n = {max_n}.",
            significant(bf01, 4),
            significant(bf10, 4),
            if batch == 1 { "unit".into() } else { format!("batch of {batch}") },
            if min_n > batch { format!(" from n = {min_n} on") } else { String::new() },
        ),
        None => {
            format!("Measure {max_n} units and decide once, since no sequential plan is shorter.")
        }
    };
    format!(
        "Acceptance plan for AQL {aql} and RQL {rql}, with alpha {alpha} and beta {beta}.\n\
         Values are normal with {sd}, and have to be {limits}{unit}.\n{rule}"
    )
}

fn distance(design: &MeasurementDesign) -> String {
    let max_n = design.max_n;
    let odds = raised_count_threshold(design.requested.alpha)
        .map_or("100".into(), |bf10| significant(bf10, 4));
    let sds = if design.sigma.is_some() { "known" } else { "sample" };
    let centring = design.has_splits().then(|| {
        format!(
            ", less up to {:.4} if the other limit is near too",
            in_sds(design.plan.centring.into())
        )
    });
    format!(
        "The distance is how many {sds} standard deviations the mean lies inside the nearer \
         limit{}. Whatever it is, the plan does not accept while the number of units outside the \
         limits favours the RQL. It rejects if that number is {odds} to 1 for the RQL, or still \
         favours it at n = {max_n}.",
        centring.unwrap_or_default()
    )
}

fn method(design: &MeasurementDesign) -> String {
    let margin = match design.bf10 {
        Some(_) => "its risks include three standard errors",
        None => "its risks are upper bounds from integrals",
    };
    let known = design.sigma.map(|_| {
        " Beta also holds for readings in steps of up to half the standard deviation, and alpha \
         for fine ones."
    });
    let splits = design.has_splits().then_some(
        " Each figure is at the split of the failures between the two limits that makes it highest.",
    );
    format!(
        "This plan's figures are simulated, and {margin}.{} The fixed plan is the textbook's, \
         which does not count failures.",
        known.or(splits).unwrap_or_default()
    )
}

fn decision_rows<'a>(looks: impl Iterator<Item = &'a Look>) -> Vec<Vec<String>> {
    let cell = |cutoff: Option<f64>| cutoff.map_or("-".into(), |cutoff| format!("{cutoff:.3}"));
    let rows = looks.map(|look| row![look.n, cell(look.accept_from), cell(look.reject_below)]);
    [row!["n", "accept from distance", "reject below distance"]].into_iter().chain(rows).collect()
}

fn comparison_rows(design: &MeasurementDesign) -> Vec<Vec<String>> {
    let line = |name: &str, risks: Risks| {
        let [alpha, beta] = risks.figures();
        row![name, alpha, beta, mean_n(risks.asn_aql), mean_n(risks.asn_rql)]
    };
    let (fixed, n) = (design.fixed, design.fixed.n as f64);
    let risks = Risks { alpha: fixed.alpha, beta: fixed.beta, asn_aql: n, asn_rql: n };
    let rows = [
        row!["", "alpha", "beta", "mean n at AQL", "mean n at RQL"],
        line("this plan", design.margin.added_to(design.risks)),
        line(&format!("fixed n {}, k {:.3}", fixed.n, fixed.k), risks),
    ];
    rows.into_iter().chain(design.pass_fail.map(|risks| line("pass/fail plan", risks))).collect()
}

fn departure_rows(design: &MeasurementDesign) -> Vec<Vec<String>> {
    let pass_fail = design.pass_fail.map_or("-".into(), |risks| at_most(risks.beta));
    let cases = [
        ("whose defects are gross outliers".into(), Some(design.departures.outliers)),
        ("whose tails are t(5)".into(), Some(design.departures.t5)),
        ("that are skewed (Rayleigh)".into(), design.departures.skewed),
        (format!("with {WIDENING} times the standard deviation"), design.departures.wider),
    ];
    let line =
        |(case, share): (String, Option<f64>)| Some(row![case, whole_percent(share?), pass_fail]);
    let names = row!["Accepted of lots at the RQL", "this plan", "pass/fail plan"];
    [names].into_iter().chain(cases.into_iter().filter_map(line)).collect()
}
