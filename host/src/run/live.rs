//! A run on the terminal, as it goes.

use std::io::{self, Stderr};
use std::time::{Duration, Instant};

use anyhow::Result;
use deciban_station::Progress;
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
use deciban_host::inspection::Inspection;
use deciban_host::kinds::Sketch;

/// A fast run is not drawn more often than this.
const REFRESH: Duration = Duration::from_millis(50);

/// The whole of the terminal on standard error, which it gets back when this is dropped.
pub struct Screen {
    terminal: Terminal<CrosstermBackend<Stderr>>,
    /// Unset while other programs of the run may need the keyboard, and write to the terminal.
    takes_keys: bool,
    drawn: Option<(Instant, Progress)>,
}

impl Screen {
    pub fn open(takes_keys: bool) -> Result<Self> {
        let terminal = Terminal::new(CrosstermBackend::new(io::stderr()))?;
        let screen = Self { terminal, takes_keys, drawn: None };
        if takes_keys {
            terminal::enable_raw_mode()?;
        }
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(screen)
    }

    pub fn show(
        &mut self,
        inspection: &Inspection,
        title: &str,
        progress: Progress,
        notice: &str,
    ) -> Result<()> {
        match self.drawn {
            Some((time, _)) if time.elapsed() < REFRESH => return Ok(()),
            // What a command asks of the operator stays until its unit is counted.
            Some((_, drawn)) if !self.takes_keys && drawn == progress => return Ok(()),
            Some(_) if !self.takes_keys => self.terminal.resize(self.terminal.size()?.into())?,
            _ => {}
        }
        let way_out = if self.takes_keys {
            "Press q to leave; the board goes on."
        } else {
            "Ctrl-C breaks off."
        };
        let text = Text::from(vec![
            Line::from(title).bold(),
            Line::from(trace::line(&inspection.file, progress)),
            Line::from(format!("{} {way_out}", inspection.file.kind().stops())),
            Line::from(notice).yellow(),
        ]);
        let sketch = inspection.file.kind().sketch(&inspection.path_until(progress.counts));
        self.terminal.draw(|frame| draw(frame, text, sketch))?;
        self.drawn = Some((Instant::now(), progress));
        Ok(())
    }

    /// Whether the user has pressed a key to leave.
    pub fn is_left(&self) -> bool {
        let has_event = self.takes_keys && event::poll(Duration::ZERO).unwrap_or(false);
        let key = has_event.then(|| event::read().ok()?.as_key_press_event()).flatten();
        key.is_some_and(|key| match key.code {
            KeyCode::Char('c') => key.modifiers.contains(KeyModifiers::CONTROL),
            code => matches!(code, KeyCode::Char('q') | KeyCode::Esc),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Either fails only if the terminal has gone.
        execute!(io::stderr(), LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
    }
}

fn draw(frame: &mut Frame<'_>, text: Text<'_>, sketch: Sketch) {
    let Sketch { axes, longest, path, stops: [(low, for_h0), (high, for_h1)] } = sketch;
    let [top, rest] =
        frame.area().layout(&Layout::vertical([Constraint::Length(4), Constraint::Fill(1)]));
    frame.render_widget(text, top);

    // Room for the run to double, and for the nearest stop on either side.
    let [now, nearest] =
        [path.last(), for_h0.first()].map(|point| point.map_or(0.0, |point| point.0));
    let width = (2.0 * now.max(nearest)).max(20.0).min(longest).ceil();
    let in_view = for_h0.iter().chain(&for_h1).filter(|stop| stop.0 <= width).chain(&path);
    let heights = in_view.map(|point| point.1.floor());
    let (bottom, top) = (heights.clone().fold(0.0, f64::min), heights.fold(0.0, f64::max) + 1.0);
    let axis = |title, start: f64, end: f64| {
        Axis::default()
            .title(title)
            .bounds([start, end])
            .labels([start.to_string(), end.to_string()])
    };
    let datasets = vec![
        Dataset::default().name(high).data(&for_h1).marker(Marker::Custom('x')).red(),
        Dataset::default().name(low).data(&for_h0).marker(Marker::Custom('o')).green(),
        Dataset::default()
            .name("run")
            .data(&path)
            .marker(Marker::Braille)
            .graph_type(GraphType::Line),
    ];
    let chart =
        Chart::new(datasets).x_axis(axis(axes[0], 0.0, width)).y_axis(axis(axes[1], bottom, top));
    let chart =
        chart.hidden_legend_constraints((Constraint::Percentage(50), Constraint::Percentage(50)));
    frame.render_widget(chart.legend_position(Some(LegendPosition::TopLeft)), rest);
}
