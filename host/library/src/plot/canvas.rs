//! Marks and text at positions in pixels, through plotters.

use std::f64::consts::TAU;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{INK, PAPER, Point, Style};

/// Plotters rounds to whole units, which makes curves jagged, so a unit is a part of a pixel.
const UNITS_PER_PIXEL: f64 = 10.0;

/// Plotters' SVG shrinks every font by this factor.
const FONT_SHRINKAGE: f64 = 1.24;

/// The embedded font, then those with the same widths.
const FONTS: &str = "Arimo, Arial, Helvetica, sans-serif";

pub const TEXT_SIZE: f64 = 13.0;
pub const LINE_HEIGHT: f64 = 18.0;

/// The width of a digit, which is above that of the average letter.
pub const CHARACTER_WIDTH: f64 = 0.556 * TEXT_SIZE;

pub struct Canvas<'a>(pub DrawingArea<SVGBackend<'a>, Shift>);

/// An SVG document of this size with what `draw` puts on it.
pub fn document(
    (width, height): Point,
    draw: impl Fn(&Canvas<'_>) -> Result<()>,
) -> Result<String> {
    let (mut svg, size) = (String::new(), (units(width) as u32, units(height) as u32));
    let canvas = Canvas(SVGBackend::with_string(&mut svg, size).into_drawing_area());
    canvas.0.fill(&PAPER)?;
    draw(&canvas)?;
    canvas.0.present()?;
    drop(canvas);
    let stated = format!(r#"width="{}" height="{}""#, size.0, size.1);
    Ok(svg.replacen(
        &stated,
        &format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#),
        1,
    ))
}

pub fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}

pub fn font(size: f64) -> TextStyle<'static> {
    (FONTS, size * UNITS_PER_PIXEL * FONT_SHRINKAGE).into_font().color(&INK)
}

pub fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(units(width) as u32)
}

/// The point `turns` clockwise from the top of a circle.
pub fn on_circle((x, y): Point, radius: f64, turns: f64) -> Point {
    (x + radius * (TAU * turns).sin(), y - radius * (TAU * turns).cos())
}

fn place((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

impl Canvas<'_> {
    /// One line, whose middle is at the height of `at`.
    pub fn text(&self, text: &str, at: Point, size: f64, anchor: HPos) -> Result<()> {
        Ok(self.0.draw_text(text, &font(size).pos(Pos::new(anchor, VPos::Center)), place(at))?)
    }

    pub fn mark(&self, style: Style, colour: RGBColor, points: &[Point]) -> Result<()> {
        let mut path: Vec<_> = points.iter().copied().map(place).collect();
        path.dedup();
        let dashes = |dash, gap, width| {
            DashedPathElement::new(path.clone(), units(dash), units(gap), stroke(colour, width))
        };
        match style {
            Style::Area => self.0.draw(&Polygon::new(path, colour))?,
            Style::Bold => self.0.draw(&PathElement::new(path, stroke(colour, 2.2)))?,
            Style::Thin => self.0.draw(&PathElement::new(path, stroke(colour, 1.0)))?,
            Style::Dashed => self.0.draw(&dashes(7.0, 4.0, 2.0))?,
            Style::Dotted => self.0.draw(&dashes(2.0, 4.0, 1.3))?,
            _ => points.iter().try_for_each(|&centre| self.symbol(style, colour, centre))?,
        }
        Ok(())
    }

    /// A disc is small enough to be seen inside any other symbol.
    fn symbol(&self, style: Style, colour: RGBColor, centre: Point) -> Result<()> {
        let (corners, radius, turned) = match style {
            Style::Triangle => (3, 7.5, 0.0),
            Style::Diamond => (4, 7.0, 0.0),
            Style::Square => (4, 7.0, 0.125),
            Style::Ring => (24, 6.0, 0.0),
            _ => (16, 3.2, 0.0),
        };
        let corner =
            |index| on_circle(centre, radius, turned + f64::from(index) / f64::from(corners));
        let outline: Vec<_> = (0..corners + 2).map(corner).collect();
        self.mark(Style::Area, if style == Style::Disc { colour } else { PAPER }, &outline)?;
        let path: Vec<_> = outline.into_iter().map(place).collect();
        Ok(self.0.draw(&PathElement::new(path, stroke(colour, 1.6)))?)
    }
}
