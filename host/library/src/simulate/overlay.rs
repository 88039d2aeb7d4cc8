//! Which true value of a simulation its plots draw as lines.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Simulation;

/// A plot has five symbols, and uses each in two colours.
const MAX_LINES: usize = 10;

/// The true value whose settings share a panel, each as a line.
#[derive(Clone, Debug, Default)]
pub struct Overlay(pub Option<String>);

impl Overlay {
    /// The true value called `name`, or `none`. The default is the one with the most settings.
    pub fn new(simulation: &Simulation, name: Option<&str>) -> Result<Self> {
        let settings = |name: &String| {
            simulation.scenarios().map(|scenario| &scenario[0].parameters[name]).unique().count()
        };
        let mut fitting = simulation.varying();
        fitting.retain(|name| settings(name) <= MAX_LINES);
        Ok(Self(match name {
            None => fitting.into_iter().max_by_key(settings),
            Some("none") => None,
            Some(name) => {
                ensure!(
                    fitting.iter().any(|other| other == name),
                    "a plot can overlay a true value that has 2 to {MAX_LINES} settings: here {}",
                    fitting.iter().map(String::as_str).chain(["none"]).join(" or ")
                );
                Some(name.into())
            }
        }))
    }
}
