//! The kernel's values as text.

use deciban::{Evidence, Hypothesis};

#[test]
fn hypotheses_read_as_the_command_line_takes_them() {
    for (hypothesis, text) in [
        (Hypothesis::point(1e-9), "1e-9"),
        (Hypothesis::cauchy(0.0, 0.707).within(0.0, f64::INFINITY), "cauchy(0,0.707) in [0,inf]"),
        (
            Hypothesis::student(-1.0, 2.0, 3.0).outside(-0.1, 0.1),
            "student(-1,2,3) outside [-0.1,0.1]",
        ),
    ] {
        assert_eq!(hypothesis.to_string(), text);
    }
}

#[test]
fn evidence_has_its_label_and_its_side() {
    let texts = [-4.0, 0.0, 1.2].map(|ln| Evidence::from_ln_bf10(ln).unwrap().to_string());
    assert_eq!(texts, ["very strong evidence for H0", "no evidence", "moderate evidence for H1"]);
}
