//! A figure as pixels, with the one font that the program carries.

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Figure;

/// Enough to print a figure across a page.
const MAGNIFICATION: f32 = 2.0;

struct EmbeddedFont;

impl FontResolver for EmbeddedFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(include_bytes!("../../fonts/Arimo-ASCII.ttf"), 0))
    }
}

impl Figure {
    pub fn png(&self) -> Result<Vec<u8>> {
        let resolvers = Resolvers { font: &EmbeddedFont, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg()?, &Options::default(), &resolvers)?;
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|side| (side * MAGNIFICATION) as u32);
        let mut pixels = Pixmap::new(width, height).context("the plot is too large")?;
        let magnify = Transform::from_scale(MAGNIFICATION, MAGNIFICATION);
        resvg::render(&tree, magnify, &mut pixels.as_mut());
        Ok(pixels.encode_png()?)
    }
}
