//! A result as one self-contained HTML page.

use anyhow::Result;
use askama::Template;

use super::Figure;

/// Everything here is escaped as text.
#[derive(Default)]
pub struct Page {
    pub title: String,
    pub headline: String,
    pub remarks: Vec<String>,
    pub cautions: Vec<String>,
    pub tables: Vec<Table>,
    /// Whether it has lines for a name, a date and a signature.
    pub is_for_signing: bool,
}

pub struct Table {
    caption: &'static str,
    /// Empty if each row starts with its own name.
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Document<'a> {
    page: &'a Page,
    /// Each figure's title and SVG.
    figures: Vec<(&'a str, String)>,
    command: &'a str,
}

impl Page {
    pub fn html(&self, figures: &[Figure], command: &str) -> Result<String> {
        let drawn = figures.iter().map(|figure| Ok((figure.title.as_str(), figure.svg()?)));
        Ok(Document { page: self, figures: drawn.collect::<Result<_>>()?, command }.render()?)
    }
}

impl Table {
    /// Each row is a name and what it stands for.
    pub fn named_rows(caption: &'static str, rows: Vec<Vec<String>>) -> Self {
        Self { caption, header: Vec::new(), rows }
    }

    /// The first row names the columns.
    pub fn named_columns(caption: &'static str, rows: Vec<Vec<String>>) -> Self {
        let mut rows = rows.into_iter();
        Self { caption, header: rows.next().unwrap_or_default(), rows: rows.collect() }
    }
}
