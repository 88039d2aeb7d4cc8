//! Times from criterion, read back as numbers.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use serde_json::Value;

pub struct Timer {
    criterion: Criterion,
    folder: tempfile::TempDir,
    cases: u32,
}

impl Timer {
    /// Hundreds of cases are timed, so each gets only a moment.
    pub fn new() -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let criterion = Criterion::default()
            .output_directory(folder.path())
            .sample_size(10)
            .nresamples(1001)
            .warm_up_time(Duration::from_millis(5))
            .measurement_time(Duration::from_millis(40));
        Ok(Self { criterion, folder, cases: 0 })
    }

    /// The microseconds that `work` takes in the best of criterion's samples.
    pub fn best(&mut self, mut work: impl FnMut()) -> Option<f64> {
        self.cases += 1;
        let name = self.cases.to_string();
        let mut group = self.criterion.benchmark_group("area");
        group
            .sampling_mode(SamplingMode::Flat)
            .bench_function(&name, |bench| bench.iter(&mut work));
        group.finish();
        let path = self.folder.path().join(format!("area/{name}/new/sample.json"));
        let samples: Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        let column = |name: &str| Some(samples[name].as_array()?.iter().filter_map(Value::as_f64));
        column("times")?.zip(column("iters")?).map(|(ns, count)| 1e-3 * ns / count).reduce(f64::min)
    }
}
