//! The sheets of an OpenDocument file.
//!
//! calamine gives neither their number formats nor their merged cells, and holds them in memory.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, bail};
use calamine::{Data, Dimensions};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Archive;
use super::format::Format;
use super::grid::Grid;

pub fn read(mut archive: Archive, meant: Option<&str>) -> Result<Vec<Grid>> {
    let (mut styles, mut grids, mut buffer) = (Styles::default(), Vec::new(), Vec::new());
    for name in ["styles.xml", "content.xml"] {
        let Some(index) = archive.index_for_name(name) else { continue };
        let mut xml = Reader::from_reader(BufReader::new(archive.by_index(index)?));
        xml.config_mut().expand_empty_elements = true;
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer)? {
                Event::Start(tag) if tag.name().as_ref() == "table:table" => {
                    // The cache of a link to another program is a table without a name.
                    let Some(name) = attribute(&tag, "table:name") else { continue };
                    let style = attribute(&tag, "table:style-name").unwrap_or_default();
                    let mut grid = Grid::new(&name, !styles.hidden.contains(&style), meant);
                    if grid.is_meant {
                        read_table(&mut xml, &mut styles, &mut grid)?;
                    }
                    grids.push(grid);
                }
                Event::Start(tag) => styles.take_in(&tag, &mut xml)?,
                Event::Eof => break,
                _ => {}
            }
        }
    }
    Ok(grids)
}

fn read_table(xml: &mut Reader<impl BufRead>, styles: &mut Styles, grid: &mut Grid) -> Result<()> {
    let (mut buffer, mut rows, mut column, mut row_style) = (Vec::new(), 0, 0_u32, None);
    // Each with the column before which it ends.
    let mut column_styles: Vec<(u32, Option<String>)> = Vec::new();
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) => tag,
            Event::End(tag) if tag.name().as_ref() == "table:table" => return grid.end_rows(rows),
            Event::Eof => bail!("it ends within a sheet"),
            _ => continue,
        };
        let get = |name| attribute(&tag, name);
        let count = |name| get(name).map_or(Ok(1), |count| count.parse::<u32>());
        let end = column.saturating_add(count("table:number-columns-repeated")?);
        match tag.name().as_ref() {
            "table:table-column" => column_styles.push((end, get("table:default-cell-style-name"))),
            "table:table-row" => {
                grid.end_rows(rows)?;
                (rows, column) = (count("table:number-rows-repeated")?, 0);
                row_style = get("table:default-cell-style-name");
                continue;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let (value, style) = (value_of(&tag, xml)?, get("table:style-name"));
                let is_percent = get("office:value-type").is_some_and(|kind| kind == "percentage");
                for column in (column..end).take_while(|_| value != Some(Data::Empty)) {
                    let of_column = || column_styles.iter().find(|s| column < s.0)?.1.as_ref();
                    let style = style.as_ref().or(row_style.as_ref()).or_else(of_column);
                    let mut format = styles.format(style.map_or("Default", String::as_str)).clone();
                    format.is_percent |= is_percent;
                    grid.set((grid.row, column), value.as_ref(), &format)?;
                }
                if let spanned @ 2.. = count("table:number-rows-spanned")? {
                    let bottom = grid.row.saturating_add(spanned - 1);
                    grid.merges.push(Dimensions::new((grid.row, column), (bottom, column)));
                }
            }
            _ => continue,
        }
        column = end;
    }
}

/// `None` for a formula without a saved value.
fn value_of(cell: &BytesStart, xml: &mut Reader<impl BufRead>) -> Result<Option<Data>> {
    let (get, shown) = (|name| attribute(cell, name), text_of(xml)?);
    let has_type = |kind: &str| {
        ["calcext:value-type", "office:value-type"].iter().any(|n| get(n).as_deref() == Some(kind))
    };
    // An error is saved as empty text or as 0, and shown by its name.
    if let Some(number) = get("office:value").filter(|_| !has_type("error")) {
        return Ok(Some(Data::Float(number.trim().parse().context("a number in it is damaged")?)));
    }
    let saved =
        ["office:string-value", "office:date-value", "office:time-value", "office:boolean-value"];
    let text = saved.iter().filter_map(|name| get(name)).chain([shown]).find(|t| !t.is_empty());
    let is_saved = || get("table:formula").is_none() || has_type("string");
    Ok(text.map(Data::String).or_else(|| is_saved().then_some(Data::Empty)))
}

#[derive(Default)]
struct Styles {
    /// The name of the style being read.
    current: String,
    is_percentage: bool,
    /// Those of hidden sheets.
    hidden: HashSet<String>,
    /// Each number style, as Excel would write it.
    codes: HashMap<String, String>,
    /// For each style of cells, its number style or else its parent.
    sources: HashMap<String, String>,
    formats: HashMap<String, Format>,
}

impl Styles {
    fn take_in(&mut self, tag: &BytesStart, xml: &mut Reader<impl BufRead>) -> Result<()> {
        let get = |name| attribute(tag, name);
        let is_scaled = || get("number:display-factor").is_some_and(|by| by.parse() != Ok(1.0));
        let code = match tag.name().as_ref() {
            name if name.ends_with("style") => {
                self.current = get("style:name").unwrap_or_default();
                self.is_percentage = name == "number:percentage-style";
                let source = get("style:data-style-name").or(get("style:parent-style-name"));
                self.sources.extend(source.map(|source| (self.current.clone(), source)));
                self.codes.remove(&self.current);
                return Ok(());
            }
            "style:table-properties" if get("table:display").as_deref() == Some("false") => {
                self.hidden.insert(self.current.clone());
                return Ok(());
            }
            "number:number" if is_scaled() => "0,".into(),
            "number:number" | "number:scientific-number" | "number:fraction" => "0".into(),
            "number:text-content" => "@".into(),
            "number:text" => {
                let escape = |letter| if letter == '%' && self.is_percentage { "" } else { "\\" };
                text_of(xml)?.chars().map(|sign| format!("{}{sign}", escape(sign))).collect()
            }
            "number:currency-symbol" => format!("[${}]", text_of(xml)?),
            // The section for other values, or else a conditional style of cells.
            _ => match get("style:apply-style-name").and_then(|name| self.codes.get(&name)) {
                Some(section) => format!(";{section}"),
                None => return Ok(()),
            },
        };
        *self.codes.entry(self.current.clone()).or_default() += &code;
        Ok(())
    }

    fn format(&mut self, style: &str) -> &Format {
        self.formats.entry(style.into()).or_insert_with(|| {
            let lineage = std::iter::successors(Some(style), |name| Some(self.sources.get(*name)?));
            let code = lineage.take(self.sources.len() + 1).find_map(|name| self.codes.get(name));
            Format::from_code(code.map_or("", String::as_str))
        })
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(unescape(&tag.try_get_attribute(name).ok()??.value).ok()?.into())
}

/// The text up to the end of the element just opened, on one line, without comments and drawings.
fn text_of(xml: &mut Reader<impl BufRead>) -> Result<String> {
    let (mut text, mut buffer, mut depth) = (String::new(), Vec::new(), 0);
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.name().as_ref().strip_prefix("text:") {
                Some(name) => {
                    text += if matches!(name, "p" | "line-break" | "s" | "tab") { " " } else { "" };
                    depth += 1;
                }
                None => _ = xml.read_to_end_into(tag.name(), &mut Vec::new())?,
            },
            Event::Text(part) => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", name.xml10_content()))?,
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(text.trim().into()),
            _ => {}
        }
    }
}
