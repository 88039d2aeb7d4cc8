//! One panel: its axes, marks and bands.

use anyhow::Result;
use plotters::prelude::ChartBuilder;
use plotters::style::text_anchor::HPos;

use super::canvas::{CHARACTER_WIDTH, Canvas, LINE_HEIGHT, TEXT_SIZE, font, stroke, units};
use super::{INK, Panel, Point, Style};

/// Room for the ticks, their labels and the title of the x axis.
const BELOW: f64 = 46.0;

/// Room beside the labels of the y axis for its ticks and title.
const BESIDE: f64 = 34.0;

const TICK: f64 = 4.0;
const GAP: f64 = 8.0;

/// A part of the canvas, in pixels.
#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Panel {
    pub(super) fn draw(&self, canvas: &Canvas<'_>, frame: Frame) -> Result<()> {
        let width_of = |characters: usize| characters as f64 * CHARACTER_WIDTH;
        let overhang = width_of(self.x.longest_label()) / 2.0;
        let left = (BESIDE + width_of(self.y.longest_label())).max(overhang);
        let band_names = self.bands.iter().map(|band| band.2.len()).max().unwrap_or(0);
        let right = width_of(band_names).max(overhang) + GAP;
        let (width, height) = (frame.width - left - right, frame.height - GAP - BELOW);
        let place = |&(x, y): &Point| {
            let top = frame.top + GAP;
            (frame.left + left + width * self.x.share(x), top + height * (1.0 - self.y.share(y)))
        };
        let draw_marks = |areas: bool| {
            let mut marks = self.marks.iter().filter(|mark| (mark.style == Style::Area) == areas);
            marks.try_for_each(|mark| {
                canvas.mark(mark.style, mark.colour, &Vec::from_iter(mark.points.iter().map(place)))
            })
        };
        draw_marks(true)?;
        let corner = (units(frame.left), units(frame.top + GAP));
        let area = canvas.0.clone().shrink(corner, (units(left + width), units(height + BELOW)));
        ChartBuilder::on(&area)
            .x_label_area_size(units(BELOW))
            .y_label_area_size(units(left))
            .build_cartesian_2d(self.x.thinned(width / CHARACTER_WIDTH), self.y.clone())?
            .configure_mesh()
            .disable_mesh()
            .axis_style(stroke(INK, 1.0))
            .set_all_tick_mark_size(units(TICK))
            .label_style(font(TEXT_SIZE - 1.0))
            .axis_desc_style(font(TEXT_SIZE))
            .x_desc(&self.x.title)
            .y_desc(&self.y.title)
            .draw()?;
        draw_marks(false)?;
        for (from, to, name) in &self.bands {
            let [(edge, bottom), (_, top)] = [from, to].map(|&y| place(&(self.x.span.upper, y)));
            if bottom - top >= LINE_HEIGHT * 0.75 {
                canvas.text(
                    name,
                    (edge + GAP, bottom.midpoint(top)),
                    TEXT_SIZE - 1.0,
                    HPos::Left,
                )?;
            }
        }
        Ok(())
    }
}
