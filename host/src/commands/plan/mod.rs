//! `deciban plan`.

pub mod acceptance;
pub mod evidence;
mod flags;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use self::flags::{Flags, name_flags};
use super::Report;
pub use crate::design::Design;
use crate::files::{self, FileKind};
use crate::plan_file::PlanFile;
use crate::plan_source::{Name, Source};

/// Design a sequential test, with its exact error rates
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Only a plan with stated risks accepts or rejects a lot. Any other reports evidence for H0 or H1.

Examples:
  deciban plan --aql 1% --rql 5% --alpha 5% --beta 10% --output plan.toml
  deciban plan --aql 1e-9 --rql 5e-9 --batch any
  deciban plan --below 1e-9 --confidence 95% --allow 2 --batch 1e6
  deciban plan --aql 1% --rql 5% --stages 50:0:3,100:3:4
  deciban plan --h0 0.5 --h1 'beta(1,1)' --bf10 10 --bf01 10 --max-n 4000 --output plan.toml"
)]
pub struct Args {
    /// Save the plan for `deciban run`
    #[arg(long, value_name = "FILE.toml")]
    output: Option<PathBuf>,
    /// Save the plan as constants for firmware of your own
    #[arg(long, value_name = "FILE.rs")]
    rust: Option<PathBuf>,
    /// The same for firmware in C
    #[arg(long, value_name = "FILE.h")]
    c: Option<PathBuf>,
    /// Start the names in C with this, so that one file can use several plans [default: PLAN]
    #[arg(long, requires = "c")]
    name: Option<Name>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: &Args) -> Result<Design> {
    let outputs = [
        (&args.output, FileKind::Plan),
        (&args.rust, FileKind::RustSource),
        (&args.c, FileKind::CSource),
    ];
    let outputs = outputs.iter().filter_map(|&(path, kind)| Some((path.as_ref()?, kind)));
    for (path, kind) in outputs.clone() {
        let others = outputs.clone().filter(|other| other.1 != kind).map(|other| other.0);
        let in_use: Vec<_> = others.chain(&args.flags.table).cloned().collect();
        files::check_destination(path, kind, &in_use)?;
    }

    let request = args.flags.request()?;
    let design = request.design().map_err(name_flags)?;
    let schedule = design.plan().schedule;
    // A closed standard error must not cost the plan.
    if let Some(asked) = request.max_n.filter(|asked| asked % schedule.batch > 0) {
        let note = format!("the maximum n is {}, since {asked} would end", schedule.max_n);
        _ = writeln!(io::stderr(), "note: {note} within a batch");
    }
    if let Design::Acceptance(design) = &design
        && let Some(warning) = acceptance::warning(design)
    {
        _ = writeln!(io::stderr(), "warning: {warning}");
    }

    let file = PlanFile::new(&design, request.max_invalid);
    for (path, kind) in outputs {
        let text = match kind {
            FileKind::Plan => file.to_toml()?,
            FileKind::RustSource => Source::of(&file)?.rust(),
            _ => Source::of(&file)?.c(&args.name.clone().unwrap_or_default()),
        };
        files::write(path, text.as_bytes())?;
    }
    Ok(design)
}

impl Report for Design {
    fn text(&self) -> String {
        match self {
            Self::Acceptance(design) => acceptance::text(design),
            Self::Evidence(design) => evidence::text(design),
        }
    }
}
