//! Bayes factors, sampling plans and test runs for programs on a PC.
//!
//! Requests go in; values, notes and errors come out. Nothing here parses flags or prints. The
//! command line is a thin layer over this crate, and the mathematics is in the `deciban` crate.
//!
//! ```
//! use deciban_host::analysis::{TTestRequest, Test};
//! use deciban_host::design::PlanRequest;
//! use deciban_host::input::Input;
//! use deciban_host::plan_file::PlanFile;
//! use deciban_host::session::{RunRequest, run_file};
//!
//! let test = TTestRequest { t: Some(3.5), n: Some(20), ..Default::default() };
//! assert_eq!(test.analyse()?.reading.label, "strong");
//!
//! let plan = PlanRequest { aql: Some(0.01), rql: Some(0.05), ..Default::default() };
//! let plan = PlanFile::new(&plan.design()?, 0);
//! let log = Input::from_reader("the log", &b"serial,result\nA1,fail\nA2,fail\n"[..]);
//! let run = run_file(plan, log, &RunRequest::default(), &mut ())?;
//! assert_eq!((run.verdict.name(), run.n), ("reject", 2));
//! # anyhow::Ok(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Weigh evidence | [`analysis`], [`compare`], [`batch`], [`simulate`] |
//! | Design and save a plan | [`design`], [`plan_file`], [`kinds`], [`plan_outputs`] |
//! | Carry out or replay a run | [`session`], [`inspection`], [`device`] |
//! | Read a file | [`input`] |
//! | Show a result | Its `Display` and `Serialize`, and [`render`] |
//!
//! An error is an [`anyhow::Error`]. Those that a program may want to act on can be downcast:
//! [`input::ReadError`], [`arguments::ArgumentError`], [`deciban::Error`] and [`device::Silence`].
//! A message names an argument in backticks, as its request's field is named.

#![allow(missing_docs)] // Names that explain themselves have no comment.

pub mod analysis;
pub mod arguments;
pub mod batch;
pub mod compare;
mod csv_output;
pub mod design;
pub mod device;
mod excerpt;
pub mod files;
pub mod format;
pub mod input;
pub mod inspection;
pub mod kinds;
pub mod notation;
pub mod plan_file;
pub mod plan_outputs;
pub mod plan_source;
mod plot;
pub mod render;
pub mod session;
pub mod simulate;
