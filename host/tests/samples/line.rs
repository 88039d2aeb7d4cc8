// Written by `deciban plan`. Make it again rather than editing it.

/// When to raise an alarm, for `LineMonitor::new(PLAN)`.
pub const PLAN: deciban::sequential::LinePlan = deciban::sequential::LinePlan {
    per_failure: 1812065995678541,
    per_pass: 46435443171400,
    threshold: 5580973248228203,
};
