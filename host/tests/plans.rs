//! Plans against worked values, and against a walk over every cell of the lattice.

mod common;

use common::{Folder, ONE_IN_FIVE, assert_digits, checkout, sample, seeded};
use deciban::Hypothesis;
use deciban::sequential::{Closing, Counts, Plan, Schedule, Verdict};
use deciban_host::design::{
    Batch, Boundaries, Goal, Lattice, Looks, PlanRequest, Requirement, TableRow, calibrate,
};
use deciban_host::plan_file::PlanFile;
use proptest::prelude::*;
use serde_json::{Value, json};

/// The probabilities of stopping for H0 and for H1, and the mean n, one sample at a time.
fn walk(
    schedule: Schedule,
    next_fails: impl Fn(Counts) -> f64,
    decide: impl Fn(Counts) -> Option<Verdict>,
) -> [f64; 3] {
    let (mut alive, mut found) = (vec![1.0], [0.0; 3]);
    for n in 1..=schedule.max_n {
        found[2] += alive.iter().sum::<f64>();
        alive.push(0.0);
        for failures in (0..alive.len() - 1).rev() {
            let moving =
                alive[failures] * next_fails(Counts { n: n - 1, failures: failures as u64 });
            (alive[failures], alive[failures + 1]) =
                (alive[failures] - moving, alive[failures + 1] + moving);
        }
        let live_cells = (0..)
            .zip(&mut alive)
            .filter(|(_, p)| **p > 0.0 && n >= schedule.min_n && n.is_multiple_of(schedule.batch));
        for (failures, probability) in live_cells {
            match decide(Counts { n, failures }) {
                Some(Verdict::Accept | Verdict::H0) => found[0] += std::mem::take(probability),
                Some(_) => found[1] += std::mem::take(probability),
                None => {}
            }
        }
        while alive.last() == Some(&0.0) {
            alive.pop();
        }
        if alive.is_empty() {
            break;
        }
    }
    found
}

fn by_table(table: &[TableRow]) -> impl Fn(Counts) -> Option<Verdict> {
    |Counts { n, failures }| {
        let row = table[(failures as usize).min(table.len() - 1)];
        let rejects = row.reject_until.is_some_and(|until| n <= until).then_some(Verdict::Reject);
        rejects.or(row.accept_from.is_some_and(|from| n >= from).then_some(Verdict::Accept))
    }
}

#[track_caller]
fn assert_close(found: deciban_host::design::Operating, expected: [f64; 3], tolerance: f64) {
    for (found, expected) in [found.for_h0, found.for_h1, found.mean_n].into_iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance * expected.max(1.0),
            "{found} is not {expected}"
        );
    }
}

fn column(plan: &Value, name: &str) -> Value {
    plan["table"].as_array().unwrap().iter().take(4).map(|row| row[name].clone()).collect()
}

#[test]
fn the_worked_plan() {
    let plan = Folder::new().json(&format!("plan {ONE_IN_FIVE}"));
    let figures = [
        ("/max_n", "396"),
        ("/bf10", "10.97"),
        ("/bf01", "9.589"),
        ("/alpha", "0.0498"),
        ("/beta", "0.0984"),
        ("/asn_aql", "81.4"),
        ("/asn_rql", "59.4"),
        ("/fixed/n", "132"),
        ("/fixed/c", "3"),
        ("/wald/asn_aql", "85.1"),
        ("/wald/asn_rql", "71.0"),
        ("/wald/beta", "0.1006"),
    ];
    for (figure, expected) in figures {
        assert_digits(plan.pointer(figure).unwrap(), expected);
    }
    assert_eq!(column(&plan, "accept_from"), json!([55, 95, 135, 175]));
    assert_eq!(column(&plan, "reject_until"), json!([null, null, 21, 62]));
}

#[test]
fn the_example_of_the_nist_handbook() {
    let plan = Folder::new().json("plan --aql 1% --rql 10% --alpha 5% --beta 10% --wald");
    assert_eq!(column(&plan, "accept_from"), json!([24, 49, 74, 100]));
    assert_digits(&plan["alpha"], "0.0220");
    assert_eq!((&plan["fixed"]["n"], &plan["fixed"]["c"]), (&json!(52), &json!(2)));
}

#[test]
fn no_failure_allowed() {
    let plan = Folder::new().json("plan --aql 0 --rql 0.1% --beta 5%");
    assert_eq!(column(&plan, "accept_from"), json!([2995, null]));
}

/// As rates shrink, the plan becomes that of a Poisson process, so only the scale of n changes.
#[test]
fn rare_failures_scale() {
    let [rare, rarer] = ["1e-7 --rql 5e-7", "1e-12 --rql 5e-12"]
        .map(|rates| Folder::new().json(&format!("plan --aql {rates}")));
    for (figure, scale) in [("alpha", 1.0), ("beta", 1.0), ("asn_aql", 1e5), ("asn_rql", 1e5)] {
        let ratio = rarer[figure].as_f64().unwrap() / rare[figure].as_f64().unwrap();
        assert!((ratio / scale - 1.0).abs() < 1e-5, "{figure}: {ratio}");
    }
}

#[test]
fn impossible_requests_say_what_is_possible() {
    let folder = Folder::new();
    folder.refuses(
        &format!("plan {ONE_IN_FIVE} --max-n 100"),
        "--max-n 132 or more; 100 samples can hold alpha 7.94% and beta 11.83%",
    );
    assert_eq!(folder.json(&format!("plan {ONE_IN_FIVE} --max-n 132"))["max_n"], 132);
    assert_eq!(
        folder.json("plan --aql 1% --rql 5% --alpha 7.94% --beta 11.83% --max-n 100")["max_n"],
        100
    );
    folder.refuses("plan --aql 5% --rql 1%", "must be above the AQL");
    folder.refuses("plan --aql 1% --rql 1.0001%", "further apart");
    folder.refuses("plan --aql 1% --rql 5% --alpha 0", "alpha");
    folder.refuses("plan --aql 1% --rql 5% --h0 0.5", "cannot be used with");
    folder.refuses("plan --h0 0.5 --bf10 0.1 --max-n 10", "above 1");
    folder.refuses("plan --h0 0.5 --max-n 1e9", "lower --max-n");
    folder.refuses("plan --h0 0.5", "--max-n");
}

#[test]
fn plan_files_of_every_format_open_unchanged() {
    for name in [
        "acceptance-1.toml",
        "evidence-1.toml",
        "any-batch-2.toml",
        "measurement-3.toml",
        "measurement-4.toml",
    ] {
        let text = sample(name);
        assert_eq!(PlanFile::parse(&text).unwrap().to_toml().unwrap(), text);
        assert!(PlanFile::parse(&text.replace('\n', "  # noted\r\n")).is_ok());
    }
}

#[test]
fn no_damage_changes_a_plan_unnoticed() {
    let text =
        std::fs::read_to_string(checkout().join("host/tests/samples/acceptance-1.toml")).unwrap();
    let original = PlanFile::parse(&text).unwrap();
    for (at, _) in text.char_indices() {
        let (front, back) = (&text[..at], &text[at + 1..]);
        for damaged in [front.to_owned(), format!("{front}{back}"), format!("{front}7{back}")] {
            assert!(
                PlanFile::parse(&damaged).ok().is_none_or(|plan| plan == original),
                "{damaged}"
            );
        }
    }
    let folder = Folder::new();
    folder
        .write("log", "pass\n")
        .write("edited", text.replace("= 55", "= 5"))
        .write("later", text.replace("format = 1", "format = 99"));
    folder.refuses("run edited log", "checksum");
    folder.refuses("run later log", "format 99");
    folder.refuses("run log log", "no plan file");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn acceptance_plans_hold_their_risks_and_no_narrower_would(
        aql in 0.003..0.3, ratio in 1.8..3.2, alpha in 0.001..0.3, beta in 0.001..0.3,
        batch in prop_oneof![2 => Just(1), 1 => 2..80u64], stretch in 1.0..3.0,
        unseen in prop_oneof![2 => Just(0), 1 => 1..60u64],
    ) {
        let request = Requirement { aql, rql: aql * ratio, alpha, beta };
        let looks = Looks { min_n: unseen * batch, batch };
        let max_n = ((request.smallest_fixed(looks).unwrap().n as f64 * stretch) as u64).next_multiple_of(batch);
        let plan = calibrate(&request, max_n, looks).unwrap();
        let risks = |plan: &Plan| {
            let boundaries = Boundaries::of(plan).unwrap();
            let [good, bad] = [request.aql, request.rql].map(|rate| {
                let walked = walk(plan.schedule, |_| rate, by_table(&boundaries.table()));
                assert_close(Lattice::new(&boundaries).at(rate).unwrap(), walked, 1e-11);
                walked
            });
            (good[1], bad[0])
        };
        let (true_alpha, true_beta) = risks(&plan);
        prop_assert!(true_alpha <= alpha && true_beta <= beta);
        // One more pass changes the evidence by this factor, so every row moves by a batch.
        let notch = ((1.0 - aql) / (1.0 - request.rql)).powi(batch as i32) * 1.001;
        for narrower in [Plan { bf10: plan.bf10 / notch, ..plan }, Plan { bf01: plan.bf01 / notch, ..plan }] {
            let table = |plan| Boundaries::of(plan).unwrap().table();
            if narrower.check().is_ok() && table(&narrower) != table(&plan) {
                let (true_alpha, true_beta) = risks(&narrower);
                prop_assert!(true_alpha > alpha || true_beta > beta);
            }
        }
    }

    #[test]
    fn the_fixed_plan_is_the_smallest(aql in 0.02..0.3, ratio in 2.0..3.2, alpha in 0.01..0.3, beta in 0.01..0.3) {
        let request = Requirement { aql, rql: aql * ratio, alpha, beta };
        let at_most = |n: u64, c: u64, p: f64| -> f64 {
            let term = |t: &mut f64, k: u64| Some(std::mem::replace(t, *t * (n - k) as f64 / (k + 1) as f64 * p / (1.0 - p)));
            (0..=c).scan((1.0 - p).powi(n as i32), term).sum()
        };
        let holds = |&(n, c): &(u64, u64)| at_most(n, c, aql) >= 1.0 - alpha && at_most(n, c, request.rql) <= beta;
        let found = request.smallest_fixed(Looks::every(1)).unwrap();
        prop_assert_eq!((1..).flat_map(|n| (0..n).map(move |c| (n, c))).find(holds), Some((found.n, found.c)));
    }

    /// Under a beta prior the next sample fails with the posterior mean, so no integral is needed.
    #[test]
    fn evidence_plans_have_exact_error_rates(
        null in 0.01..0.7, a in 0.5..4.0, b in 0.5..9.0, bf10 in 2.0..30.0, bf01 in 2.0..12.0,
        looks in 10..300u64, batch in prop_oneof![Just(1), 2..9u64], unseen in prop_oneof![Just(0), 1..10u64],
    ) {
        let schedule = Schedule { min_n: unseen * batch, max_n: looks * batch, batch, closing: Closing::Undecided };
        let plan = Plan { h0: Hypothesis::point(null), h1: Hypothesis::beta(a, b), bf10, bf01, schedule };
        let lattice = Lattice::new(&Boundaries::of(&plan).unwrap());
        let posterior_mean = |counts: Counts| (a + counts.failures as f64) / (a + b + counts.n as f64);
        assert_close(lattice.at(null).unwrap(), walk(schedule, |_| null, |counts| plan.decide(counts)), 1e-11);
        assert_close(lattice.under(&plan.h1, &plan.h0).unwrap(), walk(schedule, posterior_mean, |counts| plan.decide(counts)), 1e-5);
    }
}

#[test]
fn a_bare_aql_that_could_be_a_percentage_is_refused() {
    let folder = Folder::new();
    for aql in ["0.25", "0.65", "1.0", "2.5", "1.1e-1"] {
        folder.refuses(&format!("plan --aql {aql} --rql 70%"), "sampling tables write");
    }
    for (aql, expected) in [("25%", 0.25), ("0.25%", 0.0025), ("0.1", 0.1), ("2500ppm", 0.0025)] {
        assert_eq!(
            folder.json(&format!("plan --aql {aql} --rql 70%"))["requested"]["aql"],
            expected
        );
    }
}

#[test]
fn acceptance_plans_speak_of_aql_and_rql() {
    let folder = Folder::new();
    for options in [ONE_IN_FIVE, "--aql 1% --rql 5% --batch any", "--below 1%"] {
        let text = folder.run(&format!("plan {options} --report page.html")).stdout;
        for text in [text, folder.read("page.html")] {
            let mut words = text.split([' ', '\n', '>', '<', ',', '.']);
            assert!(
                text.contains("AQL") && !words.any(|word| ["H0", "H1", "BF10"].contains(&word))
            );
        }
    }
}

#[test]
fn the_library_names_fields_and_the_program_flags() {
    let stated = PlanRequest { aql: Some(0.01), rql: Some(0.05), ..PlanRequest::default() };
    assert_eq!(stated.design().unwrap().acceptance().unwrap().max_n, 396);
    for (request, field, flags) in [
        (PlanRequest { max_n: Some(9), ..stated.clone() }, "`max_n`", "--max-n 9"),
        (PlanRequest { allow: Some(1), ..stated.clone() }, "`allow`", "--allow 1"),
        (PlanRequest { bf10: Some(3.0), ..stated.clone() }, "`bf10`", "--bf10 3"),
        (
            PlanRequest { batch: Some(Batch::Any), wald: true, ..stated },
            "`wald`",
            "--wald --batch any",
        ),
    ] {
        let message = request.design().err().unwrap().to_string();
        assert!(message.contains(field) && !message.contains("--"), "{message}");
        let flag = flags.split(' ').next().unwrap();
        Folder::new().refuses(&format!("plan {ONE_IN_FIVE} {flags}"), flag);
    }
}
