//! A run on the terminal, as it goes.

use std::io::{self, Stderr};
use std::time::Duration;

use anyhow::Result;
use deciban::sequential::{Counts, Verdict};
use deciban_station::Run;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, KeyCode, KeyModifiers};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Stylize;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Axis, Chart, Dataset, GraphType, LegendPosition};
use ratatui::{Frame, Terminal};

use super::trace;
use crate::inspection::{Inspection, describe};

/// The whole of the terminal on standard error, which it gets back when this is dropped.
pub struct Screen(Terminal<CrosstermBackend<Stderr>>);

impl Screen {
    pub fn open() -> Result<Self> {
        let screen = Self(Terminal::new(CrosstermBackend::new(io::stderr()))?);
        terminal::enable_raw_mode()?;
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(screen)
    }

    pub fn show(&mut self, inspection: &Inspection, run: &Run, notice: &str) -> Result<()> {
        self.0.draw(|frame| draw(frame, inspection, run, notice))?;
        Ok(())
    }

    /// Waits this long for the user to ask to leave.
    pub fn is_left_within(&self, wait: Duration) -> Result<bool> {
        let key = if event::poll(wait)? { event::read()?.as_key_press_event() } else { None };
        Ok(key.is_some_and(|key| match key.code {
            KeyCode::Char('c') => key.modifiers.contains(KeyModifiers::CONTROL),
            code => matches!(code, KeyCode::Char('q') | KeyCode::Esc),
        }))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Either fails only if the terminal has gone.
        execute!(io::stderr(), LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
    }
}

fn draw(frame: &mut Frame<'_>, inspection: &Inspection, run: &Run, notice: &str) {
    let (plan, now) = (&inspection.file.plan, run.progress.counts);
    let text = Text::from(vec![
        Line::from(describe(run)).bold(),
        Line::from(trace::line(plan, run.progress)),
        Line::from(trace::stops(plan) + " Press q to leave; the board goes on."),
        Line::from(notice).yellow(),
    ]);
    let [top, rest] =
        frame.area().layout(&Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]));
    frame.render_widget(text, top);

    let point = |counts: Counts| (counts.n as f64, counts.failures as f64);
    let border = |verdicts: [Verdict; 2]| -> Vec<_> {
        let stops = inspection.boundaries.borders().filter(|stop| verdicts.contains(&stop.1));
        stops.map(|stop| point(stop.0)).collect()
    };
    let (for_h0, for_h1) =
        (border([Verdict::Accept, Verdict::H0]), border([Verdict::Reject, Verdict::H1]));
    let marks = inspection.path().until(now);
    let stair = |pair: &[Counts]| [point(pair[0]), point(Counts { n: pair[1].n, ..pair[0] })];
    let path: Vec<_> = marks.windows(2).flat_map(stair).chain([point(now)]).collect();

    // Room for the run to double, and for the nearest stop on either side.
    let nearest = for_h0.first().map_or(0, |stop| stop.0 as u64);
    let width = (2 * now.n.max(nearest)).max(20).min(plan.schedule.max_n);
    let in_view = for_h0.iter().chain(&for_h1).filter(|stop| stop.0 <= width as f64);
    let height = in_view.map(|stop| stop.1 as u64).fold(now.failures, u64::max) + 1;
    let axis = |title, end: u64| {
        Axis::default().title(title).bounds([0.0, end as f64]).labels(["0".into(), end.to_string()])
    };
    let [low, high] =
        if inspection.file.acceptance.is_some() { ["accept", "reject"] } else { ["H0", "H1"] };
    let datasets = vec![
        Dataset::default().name(high).data(&for_h1).marker(Marker::Custom('x')).red(),
        Dataset::default().name(low).data(&for_h0).marker(Marker::Custom('o')).green(),
        Dataset::default()
            .name("run")
            .data(&path)
            .marker(Marker::Braille)
            .graph_type(GraphType::Line),
    ];
    let chart = Chart::new(datasets).x_axis(axis("n", width)).y_axis(axis("failures", height));
    let chart =
        chart.hidden_legend_constraints((Constraint::Percentage(50), Constraint::Percentage(50)));
    frame.render_widget(chart.legend_position(Some(LegendPosition::TopLeft)), rest);
}
