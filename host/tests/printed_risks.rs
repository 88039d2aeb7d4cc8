//! A risk that is printed can be typed back.

mod common;

use common::{Folder, seeded};
use deciban_host::format::{at_most, percent, round_down};
use deciban_host::notation::rate;
use proptest::prelude::*;

/// The first two rates after `label`, as options.
fn risks_after(text: &str, label: &str) -> Option<String> {
    let mut words = text
        .split_once(label)?
        .1
        .split_whitespace()
        .filter(|word| word.contains('.') && rate(word).is_ok());
    Some(format!("--alpha {} --beta {}", words.next()?, words.next()?))
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn the_text_is_the_nearest_on_the_safe_side(risk in (-30.0..0.0).prop_map(f64::exp)) {
        let (above, below) = (at_most(risk), percent(round_down(risk)));
        let [high, low] = [&above, &below].map(|text| rate(text).unwrap());
        prop_assert!(low <= risk && risk <= high, "{below} to {above}");
        let last_digit = if risk < 1e-3 { risk / 100.0 } else { 1e-4 };
        prop_assert!(high - low < 1.001 * last_digit);
        prop_assert_eq!((at_most(high), percent(round_down(low))), (above, below));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_risks_of_a_plan_or_of_a_refusal_find_a_plan_as_long(
        (aql, ratio) in (5..40u32, 3..9u32),
        (alpha, beta) in (1..200u32, 1..200u32),
        max_n in 60..400u32,
        kind in prop_oneof![
            4 => Just(""),
            2 => Just("--lot-size 1000"),
            2 => Just("--batch 10"),
            1 => Just("--distribution normal --within 0,inf --sigma 1"),
            1 => Just("--distribution normal --within 0,inf"),
        ],
    ) {
        let folder = Folder::new();
        let request = format!("plan --aql {aql}e-3 --rql {}e-3 {kind}", aql * ratio);
        let first = folder.run(&format!("{request} --max-n {max_n} --alpha {alpha}e-3 --beta {beta}e-3"));
        let printed = risks_after(&first.stdout, "  this plan").or(risks_after(&first.stderr, "can hold"));
        prop_assume!(printed.is_some());
        let mut repeats = vec![format!("{request} --max-n {max_n} {}", printed.unwrap())];
        // The fixed plan has no risk to spare. It knows no batches, and on measurements no count.
        if let Some((_, row)) = first.stdout.split_once("  fixed n ").filter(|_| !kind.contains("normal")) {
            let (n, risks) = (row.split_once(',').unwrap().0, risks_after(row, ",").unwrap());
            repeats.push(format!("{} --max-n {n} {risks}", request.replace("--batch 10", "")));
        }
        for repeat in repeats {
            let again = folder.run(&repeat);
            prop_assert_eq!(again.code, 0, "{}{}{}", first.stdout, first.stderr, again.stderr);
        }
    }
}
