//! The Bayes factor of a `const` acceptance plan.

#![cfg_attr(target_os = "none", no_std, no_main)]

deciban_benchmarks::footprint!({
    #[allow(dead_code)]
    mod plan {
        include!(concat!(env!("DECIBAN_PLANS"), "/acceptance.rs"));
    }
    plan::PLAN.evidence(deciban::sequential::Counts { n: uses::n(), failures: uses::n() })
});
