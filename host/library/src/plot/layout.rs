//! A figure from top to bottom: title and notes beside the pizza, the legend, then the panels.

use anyhow::Result;
use plotters::style::text_anchor::HPos;

use super::canvas::{CHARACTER_WIDTH, Canvas, LINE_HEIGHT, TEXT_SIZE, document, on_circle};
use super::panel::Frame;
use super::{BLUE, Figure, INK, Mark, Point, Style, rectangle};

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 16.0;
const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
const TITLE_SIZE: f64 = 18.0;
const TITLE_HEIGHT: f64 = 28.0;
const PIZZA_RADIUS: f64 = 32.0;
const PIZZA_WIDTH: f64 = 180.0;
const SWATCH_WIDTH: f64 = 28.0;

/// The height of a panel, by the number of columns.
const PANEL_HEIGHTS: [f64; 3] = [370.0, 320.0, 240.0];

impl Figure {
    pub fn svg(&self) -> Result<String> {
        let notes_width = INNER_WIDTH - self.pizza.map_or(0.0, |_| PIZZA_WIDTH);
        let notes: Vec<_> = self.notes.iter().flat_map(|note| wrap(note, notes_width)).collect();
        let pizza_height = self.pizza.map_or(0.0, |_| 2.0 * PIZZA_RADIUS);
        let heading_height = (TITLE_HEIGHT + lines(notes.len())).max(pizza_height);
        let legend = self.legend(MARGIN + heading_height + LINE_HEIGHT);
        let legend_end = legend.last().map_or(MARGIN + heading_height, |(_, (_, y))| *y);
        let panels_top = legend_end + LINE_HEIGHT;

        let columns = if self.panels.len() == 4 { 2 } else { self.panels.len().clamp(1, 3) };
        let (width, height) = (INNER_WIDTH / columns as f64, PANEL_HEIGHTS[columns - 1]);
        let captions: Vec<_> =
            self.panels.iter().map(|panel| wrap(&panel.caption, width)).collect();
        let caption_height = lines(captions.iter().map(Vec::len).max().unwrap_or(0));
        let row_top = |row: usize| panels_top + row as f64 * (caption_height + height + MARGIN);

        document((WIDTH, row_top(self.panels.len().div_ceil(columns))), |canvas| {
            canvas.text(
                &self.title,
                (MARGIN, MARGIN + TITLE_SIZE / 2.0),
                TITLE_SIZE,
                HPos::Left,
            )?;
            draw_lines(canvas, &notes, (MARGIN, MARGIN + TITLE_HEIGHT), HPos::Left)?;
            self.pizza.map_or(Ok(()), |ln_bf10| draw_pizza(canvas, ln_bf10))?;
            legend.iter().try_for_each(|(marks, at)| draw_entry(canvas, marks, *at))?;
            for (index, (panel, caption)) in self.panels.iter().zip(&captions).enumerate() {
                let (left, top) =
                    (MARGIN + (index % columns) as f64 * width, row_top(index / columns));
                draw_lines(canvas, caption, (left + width / 2.0, top), HPos::Center)?;
                panel.draw(canvas, Frame { left, top: top + caption_height, width, height })?;
            }
            Ok(())
        })
    }

    /// For each name, one mark of each style that has it, and the place of its entry.
    fn legend(&self, top: f64) -> Vec<(Vec<&Mark>, Point)> {
        let (mut entries, mut x, mut y) = (Vec::<(Vec<&Mark>, Point)>::new(), MARGIN, top);
        let marks = self.panels.iter().flat_map(|panel| &panel.marks);
        for mark in marks.filter(|mark| !mark.name.is_empty()) {
            if let Some((known, _)) = entries.iter_mut().find(|entry| entry.0[0].name == mark.name)
            {
                let is_new = known.iter().all(|other| other.style != mark.style);
                known.extend(is_new.then_some(mark));
                continue;
            }
            let width = SWATCH_WIDTH + (mark.name.len() + 2) as f64 * CHARACTER_WIDTH;
            if x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + LINE_HEIGHT + 2.0);
            }
            entries.push((vec![mark], (x, y)));
            x += width;
        }
        entries
    }
}

fn lines(count: usize) -> f64 {
    count as f64 * LINE_HEIGHT
}

fn wrap(text: &str, width: f64) -> Vec<String> {
    let lines = textwrap::wrap(text, (width / CHARACTER_WIDTH) as usize);
    lines.into_iter().filter(|line| !line.is_empty()).map(String::from).collect()
}

fn draw_lines(canvas: &Canvas<'_>, text: &[String], (x, top): Point, anchor: HPos) -> Result<()> {
    text.iter().enumerate().try_for_each(|(index, line)| {
        canvas.text(line, (x, top + lines(index) + LINE_HEIGHT / 2.0), TEXT_SIZE, anchor)
    })
}

fn draw_entry(canvas: &Canvas<'_>, marks: &[&Mark], (x, y): Point) -> Result<()> {
    let end = x + SWATCH_WIDTH - 6.0;
    for mark in marks {
        let sample = match mark.style {
            Style::Area => rectangle((x + 4.0, y - 6.0), (end, y + 6.0)).to_vec(),
            Style::Bold | Style::Thin | Style::Dashed | Style::Dotted => vec![(x, y), (end, y)],
            _ => vec![(x.midpoint(end), y)],
        };
        canvas.mark(mark.style, mark.colour, &sample)?;
        if mark.style == Style::Area {
            canvas.mark(Style::Thin, INK, &[&sample[..], &sample[..1]].concat())?;
        }
    }
    canvas.text(&marks[0].name, (x + SWATCH_WIDTH, y), TEXT_SIZE, HPos::Left)
}

/// The dark slice is to the white one as BF10 is to 1, and is centred on the top.
fn draw_pizza(canvas: &Canvas<'_>, ln_bf10: f64) -> Result<()> {
    let centre = (WIDTH - MARGIN - PIZZA_RADIUS, MARGIN + PIZZA_RADIUS);
    let arc = |share: f64| {
        (-36..=36).map(move |step| on_circle(centre, PIZZA_RADIUS, share * f64::from(step) / 72.0))
    };
    let slice: Vec<_> = arc(1.0 / (1.0 + (-ln_bf10).exp())).chain([centre]).collect();
    canvas.mark(Style::Area, BLUE, &slice)?;
    canvas.mark(Style::Thin, INK, &Vec::from_iter(arc(1.0)))?;
    for (name, colour, side) in [("data | H1", BLUE, -1.0), ("data | H0", super::PAPER, 1.0)] {
        let key = Mark { name: name.into(), style: Style::Area, colour, points: Vec::new() };
        draw_entry(canvas, &[&key], (WIDTH - PIZZA_WIDTH, centre.1 + side * LINE_HEIGHT * 0.6))?;
    }
    Ok(())
}
