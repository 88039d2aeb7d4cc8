//! The sheets of xlsx, xlsb and xls files, through calamine.

use std::io::Cursor;

use anyhow::{Result, ensure};
use calamine::{DataRef, Reader, Sheet, SheetType, SheetVisible, Xls, XlsOptions, Xlsb, Xlsx};
use itertools::Itertools;
use regex::bytes::Regex;

use super::biff;
use super::format::{Format, PLAIN};
use super::grid::Grid;

pub fn read_xlsx(bytes: &[u8], settings: &[u8], meant: Option<&str>) -> Result<Vec<Grid>> {
    let asks_for_calculation = Regex::new(r#"fullCalcOnLoad=["'][1t]"#)?.is_match(settings);
    // A reader gives either a cell's style or its formula, so a twin follows where it is needed.
    let (mut workbook, mut twin) = (Xlsx::new(Cursor::new(bytes))?, Xlsx::new(Cursor::new(bytes))?);
    let mut grids = worksheets(workbook.sheets_metadata(), meant);
    for grid in grids.iter_mut().filter(|grid| grid.is_meant) {
        grid.merges = workbook.merge_cells_by_sheet_name(&grid.name)?;
        let mut cells = workbook.worksheet_cells_reader(&grid.name)?;
        let (mut formulas, mut cells_ahead) = (twin.worksheet_cells_reader(&grid.name)?, 0);
        let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
        let formats =
            codes.map(|code| Format::from_code(code.map_or("", |code| &code.format_code)));
        let formats = formats.collect_vec();
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            // Libraries that cannot calculate save no value, or save 0 and ask for a calculation.
            let mut is_unsaved = match cell.get_value() {
                DataRef::Float(number) => asks_for_calculation && *number == 0.0,
                DataRef::String(text) => asks_for_calculation && text.is_empty(),
                other => *other == DataRef::Empty,
            };
            cells_ahead += 1;
            for _ in 0..if is_unsaved { std::mem::take(&mut cells_ahead) } else { 0 } {
                let same = formulas.next_cell_with_formula_metadata()?;
                is_unsaved = same.is_some_and(|same| same.formula.is_some());
            }
            let value = (!is_unsaved).then(|| cell.get_value().clone().into());
            grid.set(cell.get_position(), value.as_ref(), formats.get(style).unwrap_or(&PLAIN))?;
        }
    }
    Ok(grids)
}

pub fn read_xlsb(bytes: &[u8], styles: &[u8], meant: Option<&str>) -> Result<Vec<Grid>> {
    ensure!(
        biff::xlsb_formats(styles).iter().all(|format| *format == PLAIN),
        "percentages and units in number formats cannot be read from xlsb; save it as xlsx"
    );
    let mut workbook = Xlsb::new(Cursor::new(bytes))?;
    let mut grids = worksheets(workbook.sheets_metadata(), meant);
    for grid in grids.iter_mut().filter(|grid| grid.is_meant) {
        grid.merges = workbook.merge_cells_by_sheet_name(&grid.name)?;
        let mut cells = workbook.worksheet_cells_reader(&grid.name)?;
        while let Some(cell) = cells.next_cell()? {
            grid.set(cell.get_position(), Some(&cell.get_value().clone().into()), &PLAIN)?;
        }
    }
    Ok(grids)
}

pub fn read_xls(bytes: &[u8], meant: Option<&str>) -> Result<Vec<Grid>> {
    // calamine holds all sheets in memory, at about 32 bytes a cell.
    let mut options = XlsOptions::default();
    options.max_cells = 20_000_000;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options)?;
    let mut grids = worksheets(workbook.sheets_metadata(), meant);
    for grid in grids.iter_mut().filter(|grid| grid.is_meant) {
        grid.merges = workbook.merge_cells_by_sheet_name(&grid.name)?;
        let index = workbook.sheet_names().iter().take_while(|name| **name != grid.name).count();
        let formats = biff::xls_formats(bytes, index)?;
        let (values, formulas) =
            (workbook.worksheet_range(&grid.name)?, workbook.worksheet_formula(&grid.name)?);
        let (top, left) = values.start().unwrap_or_default();
        let cells = values
            .used_cells()
            .map(|(row, column, value)| ((top + row as u32, left + column as u32), value));
        let is_formula = |place| formulas.get_value(place).is_some_and(|text| !text.is_empty());
        // A library that cannot calculate saves empty text for every formula.
        let is_calculated = cells.clone().any(|(place, value)| is_formula(place) && value != "");
        for (place, value) in cells {
            let value = Some(value).filter(|_| is_calculated || !is_formula(place));
            grid.set(place, value, formats.get(&place).unwrap_or(&PLAIN))?;
        }
    }
    Ok(grids)
}

/// An empty grid for each sheet that can have cells, which a chart cannot.
fn worksheets(sheets: &[Sheet], meant: Option<&str>) -> Vec<Grid> {
    let new = |sheet: &Sheet| Grid::new(&sheet.name, sheet.visible == SheetVisible::Visible, meant);
    sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(new).collect()
}
