//! `deciban plan`.

use anyhow::Result;
use deciban_host::design::{Design, PlanRequest};
use deciban_host::plan_outputs::PlanOutputs;

use crate::flags::Flags;
use crate::messages::{tell, with_flags};
use crate::progress::showing;

/// Design a sequential test, with its exact error rates
#[derive(clap::Args)]
#[command(after_help = "\
Only a plan with stated risks accepts or rejects a lot. Any other reports evidence for H0 or H1.

Examples:
  deciban plan --aql 1% --rql 5% --alpha 5% --beta 10% --output plan.toml
  deciban plan --aql 1% --rql 5% --distribution normal --within 73.95,74.05 --sigma 0.01
  deciban plan --aql 1% --rql 5% --lot-size 500
  deciban plan --mtbf 2000,1000 --alpha 10% --beta 10%
  deciban plan --aql 1% --rql 5% --false-alarm-every 10000
  deciban plan --aql 1e-9 --rql 5e-9 --batch any
  deciban plan --below 1e-9 --confidence 95% --allow 2 --batch 1e6
  deciban plan --aql 1% --rql 5% --stages 50:0:3,100:3:4
  deciban plan --h0 0.5 --h1 'beta(1,1)' --bf10 10 --bf01 10 --max-n 4000 --output plan.toml")]
pub struct Args {
    #[command(flatten)]
    outputs: Flags<PlanOutputs>,
    #[command(flatten)]
    request: Flags<PlanRequest>,
}

pub fn run(Args { outputs: Flags(outputs), request: Flags(request) }: &Args) -> Result<Design> {
    let (design, _) = showing("Designing the plan", || outputs.design(request))?;
    design.notes(request).iter().for_each(|note| tell(with_flags(note)));
    Ok(design)
}
