//! The text of a plan that accepts or rejects a lot at stated risks.

use deciban::sequential::Plan;

use crate::design::{
    AcceptanceDesign, Basis, Characteristic, FixedPlan, OcRow, Requirement, Risks, TableRow,
    complement,
};
use crate::format::{
    at_most, columns, counted, looks, mean_n, paragraph, percent, round_down, round_up, row,
    significant, stated_rate,
};

/// A longer table is shown by its two ends.
const LONGEST_SHOWN: usize = 60;

pub fn text(design: &AcceptanceDesign) -> String {
    let (table, comparison) =
        (columns(&table_rows(design), 0), columns(&comparison_rows(design), 1));
    let characteristic = oc_rows(design).zip(aoql(design));
    let characteristic =
        characteristic.map(|(rows, aoql)| format!("\n{}\n{}", columns(&rows, 0), paragraph(&aoql)));
    format!("{}\n\n{table}\n{comparison}{}", heading(design), characteristic.unwrap_or_default())
}

pub fn oc_rows(design: &AcceptanceDesign) -> Option<Vec<Vec<String>>> {
    let line = |at: &OcRow| {
        // Up to the AQL the risk is that of rejecting, and beyond it that of accepting.
        let is_good = at.rate <= design.requested.aql * (1.0 + 1e-9);
        let accepted = if is_good { round_down(at.p_accept) } else { round_up(at.p_accept) };
        let mut cells =
            row![percent(at.rate), percent(accepted.min(1.0)), mean_n(at.asn), percent(at.aoq)];
        cells.splice(0..0, at.defectives.map(|count| count.to_string()));
        cells.extend(at.ati.map(mean_n));
        cells
    };
    let mut names = row!["defectives", "failure rate", "accepted", "mean n", "AOQ", "ATI"];
    if design.lot.is_none() {
        names = names[1..5].to_vec();
    }
    Some([names].into_iter().chain(design.characteristic.as_ref()?.oc.iter().map(line)).collect())
}

pub fn aoql(design: &AcceptanceDesign) -> Option<String> {
    let Characteristic { aoql, aoql_at, .. } = *design.characteristic.as_ref()?;
    Some(format!(
        "The AOQL is {}, at a failure rate of {}. It assumes that rejected lots are tested in full, \
         and that every defective found is replaced.",
        at_most(aoql),
        percent(aoql_at)
    ))
}

pub fn warning(design: &AcceptanceDesign) -> Option<String> {
    (!design.holds_risks()).then(|| {
        let [alpha, beta] = [design.requested.alpha, design.requested.beta].map(stated_rate);
        format!(
            "this plan does not hold both alpha {alpha} and beta {beta}; \
             one designed from `aql` and `rql` alone does"
        )
    })
}

pub fn heading(design: &AcceptanceDesign) -> String {
    let Requirement { aql, rql, alpha, beta } = design.requested;
    let [confidence, power] = [beta, alpha].map(complement).map(stated_rate);
    let [aql, rql, alpha, beta] = [aql, rql, alpha, beta].map(stated_rate);
    let (looks, max_n) = (looks(&design.plan.schedule), design.max_n);
    let stated = format!(
        "Acceptance plan for AQL {aql} and RQL {rql}, with alpha {alpha} and beta {beta}.{}",
        thresholds(&design.plan)
    );
    let heading = match design.basis {
        Basis::Calibrated | Basis::Wald => {
            format!("{stated}\nDecide {looks}, and stop by n = {max_n}.")
        }
        Basis::Curtailed => format!(
            "{stated}\nNo thresholds do better here than a fixed plan that stops once its verdict is certain.\n\
             Decide {looks}, and stop by n = {max_n}."
        ),
        Basis::AnyBatch => format!(
            "{stated}\nDecide {looks} or count of any size. A run that gets to n = {max_n} \
             between the two is undecided."
        ),
        Basis::Mandated => format!(
            "Mandated table, with its exact risks at AQL {aql} and RQL {rql}.\n\
             Decide {looks}, and stop by n = {max_n}."
        ),
        Basis::Demonstration => format!(
            "Demonstration that the failure rate is below {rql}, at {confidence} confidence.\n\
             Test {max_n} units and allow {}. Decide {looks}.\n\
             To pass {power} of the time, a product needs a failure rate of {aql} (the AQL).",
            counted(design.most_failures(), "failure")
        ),
    };
    let lot = design.lot.map(|lot| {
        let good = counted(lot.good, "defective");
        format!(
            "\nA lot of {} is good with up to {good}, and bad with {} or more.",
            lot.size, lot.bad
        )
    });
    heading + &lot.unwrap_or_default()
}

/// A line for the thresholds that can be reached, if there are any.
pub fn thresholds(plan: &Plan) -> String {
    let sides = [(plan.bf01, "accepts", "AQL"), (plan.bf10, "rejects", "RQL")];
    let stops: Vec<_> = (sides.into_iter().filter(|side| side.0.is_finite()))
        .map(|(odds, verb, rate)| format!("{verb} at {} to 1 for the {rate}", significant(odds, 4)))
        .collect();
    if stops.is_empty() { String::new() } else { format!("\nIt {}.", stops.join(", and ")) }
}

pub fn table_rows(design: &AcceptanceDesign) -> Vec<Vec<String>> {
    let cell = |n: Option<u64>| n.map_or("-".into(), |n| n.to_string());
    let line =
        |line: &TableRow| row![line.failures, cell(line.accept_from), cell(line.reject_until)];
    shortened(
        row!["failures", "accept from n", "reject until n"],
        design.table.iter().map(line).collect(),
    )
}

/// A table under its `names`.
pub fn shortened(names: Vec<String>, mut rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    if rows.len() > LONGEST_SHOWN {
        let hidden = LONGEST_SHOWN / 2..rows.len() - 5;
        let note = format!("({} more rows in the plan file and in `json`)", hidden.len());
        rows.splice(hidden, [row!["...", "...", "...", note]]);
    }
    rows.insert(0, names);
    rows
}

pub fn comparison_rows(design: &AcceptanceDesign) -> Vec<Vec<String>> {
    let line = |name: &str, risks: Risks| {
        let [alpha, beta] = risks.figures();
        row![name, alpha, beta, mean_n(risks.asn_aql), mean_n(risks.asn_rql)]
    };
    let mut rows = vec![row!["", "alpha", "beta", "mean n at AQL", "mean n at RQL"]];
    if design.basis == Basis::AnyBatch {
        let [alpha, beta] = design.claimed_risks().figures();
        rows.push(row!["this plan, at most", alpha, beta, "-", "-"]);
        rows.push(line("unit by unit", design.performance.risks));
    } else {
        rows.push(line("this plan", design.performance.risks));
    }
    let FixedPlan { n, c, alpha, beta } = design.fixed;
    let fixed = Risks { alpha, beta, asn_aql: n as f64, asn_rql: n as f64 };
    rows.push(line(&format!("fixed n {n}, c {c}"), fixed));
    rows.push(line("Wald's thresholds", design.wald.risks));
    rows
}
