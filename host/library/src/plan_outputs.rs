//! The files that a new plan is saved to.

use std::path::PathBuf;

use anyhow::Result;

use crate::arguments::request;
use crate::design::{Design, GivenTable, PlanRequest};
use crate::files::{self, FileKind};
use crate::plan_file::PlanFile;
use crate::plan_source::{Language, Name};

request! {
    /// Where to save a plan.
    pub struct PlanOutputs {
        /// Save the plan, for runs
        output: Option<PathBuf> = path::<PathBuf>("FILE.toml"),
        /// Save the plan as constants for firmware of your own
        rust: Option<PathBuf> = path::<PathBuf>("FILE.rs"),
        /// The same for firmware in C
        c: Option<PathBuf> = path::<PathBuf>("FILE.h"),
        /// Start the names in C with this, so that one file can use several plans [default: PLAN]
        name: Name = name::<Name>("NAME").needs("c"),
    }
}

impl PlanOutputs {
    /// Designs the plan and saves it. A file that must not be replaced is refused before the work.
    pub fn design(&self, request: &PlanRequest) -> Result<(Design, PlanFile)> {
        let outputs = [
            (&self.output, FileKind::Plan),
            (&self.rust, FileKind::RustSource),
            (&self.c, FileKind::CSource),
        ];
        let outputs = outputs.iter().filter_map(|&(path, kind)| Some((path.as_ref()?, kind)));
        let table =
            if let Some(GivenTable::File(path)) = &request.table { Some(path) } else { None };
        for (path, kind) in outputs.clone() {
            let others = outputs.clone().filter(|other| other.1 != kind).map(|other| other.0);
            files::check_destination(
                path,
                kind,
                &others.chain(table).cloned().collect::<Vec<_>>(),
            )?;
        }
        let design = request.design()?;
        let file = PlanFile::new(&design, request.max_invalid);
        for (path, kind) in outputs {
            let text = match kind {
                FileKind::Plan => file.to_toml()?,
                FileKind::RustSource => file.kind().source(&Language::Rust)?,
                _ => file.kind().source(&Language::C(self.name.clone()))?,
            };
            files::write(path, text.as_bytes())?;
        }
        Ok((design, file))
    }
}
