//! Plots as plain data, and their drawing.
//!
//! Names go in the legend and numbers in the notes, both above the panels, so text never covers a
//! curve. Marks differ in dashes, shape or lightness as well as in colour.

mod axis;
mod canvas;
pub mod chart;
pub mod evidence;
mod exposure;
mod layout;
pub mod line;
pub mod measurement;
pub mod operating;
mod panel;
mod png;
pub mod posterior;
pub mod simulation;

pub use axis::Axis;
use plotters::style::RGBColor;

pub type Point = (f64, f64);

// Blue and orange stay apart under every common deficiency of colour vision.
const BLUE: RGBColor = RGBColor(0, 94, 156);
const MID_BLUE: RGBColor = RGBColor(140, 188, 222);
const PALE_BLUE: RGBColor = RGBColor(212, 230, 244);
const ORANGE: RGBColor = RGBColor(196, 84, 0);
const MID_ORANGE: RGBColor = RGBColor(238, 166, 96);
const INK: RGBColor = RGBColor(30, 30, 30);
const GREY: RGBColor = RGBColor(105, 105, 105);
const PALE_GREY: RGBColor = RGBColor(236, 236, 236);
const PAPER: RGBColor = RGBColor(255, 255, 255);

/// All text is ASCII, which is what the embedded font has.
pub struct Figure {
    pub title: String,
    pub notes: Vec<String>,
    /// The ln BF10 to show as a pizza chart.
    pub pizza: Option<f64>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    /// From the back to the front.
    pub marks: Vec<Mark>,
    /// Bands of y with their names, which go to the right of those that are tall enough.
    pub bands: Vec<(f64, f64, String)>,
}

#[derive(Clone)]
pub struct Mark {
    /// What the legend calls it; empty for no entry.
    pub name: String,
    pub style: Style,
    pub colour: RGBColor,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Area,
    Bold,
    Thin,
    Dashed,
    Dotted,
    Disc,
    Ring,
    Square,
    Triangle,
    Diamond,
}

impl Figure {
    pub fn new(title: impl Into<String>, notes: Vec<String>, panels: Vec<Panel>) -> Self {
        Self { title: title.into(), notes, pizza: None, panels }
    }
}

impl Panel {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { caption: String::new(), x, y, marks: Vec::new(), bands: Vec::new() }
    }

    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    pub fn add(
        &mut self,
        name: &str,
        style: Style,
        colour: RGBColor,
        points: impl IntoIterator<Item = Point>,
    ) {
        let points: Vec<_> = points.into_iter().collect();
        if !points.is_empty() {
            self.marks.push(Mark { name: name.into(), style, colour, points });
        }
    }

    /// A dotted line across the panel at `y`, if that is in view.
    pub fn add_level(&mut self, name: &str, y: f64) {
        if self.y.span.contains(y) {
            self.add(name, Style::Dotted, INK, [(self.x.span.lower, y), (self.x.span.upper, y)]);
        }
    }

    /// A dotted line up the panel at `x`, if that is in view.
    pub fn add_upright(&mut self, name: &str, x: f64) {
        if self.x.span.contains(x) {
            self.add(name, Style::Dotted, GREY, [(x, self.y.span.lower), (x, self.y.span.upper)]);
        }
    }
}

fn rectangle((left, bottom): Point, (right, top): Point) -> [Point; 4] {
    [(left, bottom), (right, bottom), (right, top), (left, top)]
}
