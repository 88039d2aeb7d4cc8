"""Writes the workbooks in this folder. Needs openpyxl, XlsxWriter, xlwt, pyxlsbwriter and LibreOffice."""

import os
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import openpyxl
import pyxlsbwriter
import xlsxwriter
import xlwt
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment

UNITS = range(1, 61)
FORMATS = {
    "plain": (1.234, "General"),
    "rounded": (1.234, "0"),
    "euro": (1.234, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]"),
    "accounting": (1.234, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'),
    "scientific": (1.234, "[Blue]0.00E+00"),
    "fraction": (1.234, "# ?/8"),
    "quoted": (3.3, '0.0" mV"'),
    "escaped": (3.3, "0.0\\ \\m\\V;[Red]\\-0.0\\ \\m\\V"),
    "general": (3.3, 'General" mV"'),
    "named": (3.3, '"U = "0.0" mV"'),
    "ohms": (4.7, '0.0" kΩ"'),
    "percent": (0.07, "0%"),
    "custom": (0.07, "0.0%;[Red]-0.0%"),
    "sign": (7, '0" %"'),
    "front": (3.3, '"mV "0.0'),
}
UNCLEAR_FORMATS = {
    "thousands": (4700, "0.0,"),
    "kilo": (4700, '0.0," kV"'),
    "ranges": (4700, '[<1]0.0" V";0" mV"'),
    "typed": ("3.3", '@" mV"'),
}


def add(book: Any, name: str, rows: Sequence[Sequence[object]], merges: Sequence[str] = ()) -> Any:
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    return sheet


def new_book() -> Any:
    book = openpyxl.Workbook()
    book.remove(book.active)
    return book


def chart_of(sheet: Any) -> Any:
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=1, min_row=2, max_row=3))
    return chart


def save_in_all_formats(book: Any, name: str) -> None:
    book.save(f"{name}.xlsx")
    for kind in ("xls", "ods"):
        subprocess.run(["soffice", "--headless", "--convert-to", kind, f"{name}.xlsx"], check=True)


def cells() -> None:
    book = new_book()
    sheet = add(book, "formats", [list(FORMATS), *([value for value, _ in FORMATS.values()] for _ in UNITS)])
    for row in sheet.iter_rows(min_row=2):
        for cell, (_, code) in zip(row, FORMATS.values()):
            cell.number_format = code
    for name, (value, code) in UNCLEAR_FORMATS.items():
        add(book, name, [["x"], [value]])["A2"].number_format = code
    add(book, "text", [["x"], *(["1,250"] for _ in UNITS)])
    add(book, "formulas", [["sn", "raw", "volts"], *([n, 3.3, f"=B{n + 1}*2"] for n in UNITS)])
    add(book, "some formulas", [["volts"], ["=2+2"], ["=2+3"], *([3.3] for _ in UNITS)])
    add(book, "far formula", [["result"], *(["PASS"] for _ in UNITS)])["AB61"] = '=IF(1>0,"FAIL","")'

    lots = [[{1: 7, 4: 8}.get(n), n, "FAIL" if n in (2, 3) else "PASS"] for n in UNITS]
    sheet = add(book, "lots", [["Final test"], ["lot", "sn", "result"], *lots], ["A1:C1", "A3:A5", "A6:A62"])
    sheet["C4"].comment = Comment("Seen twice", "QA")
    sheet.add_chart(chart_of(sheet), "C4")
    for name, result in [("merged fail", "FAIL"), ("merged pass", "PASS"), ("merged value", 3.3)]:
        add(book, name, [["sn", "result"], *([n, result] for n in UNITS)], ["B2:B61"])
    steps = [[n, step, "PASS"] for n in UNITS for step in ("leak", "radio")]
    pairs = [f"{column}{2 * n}:{column}{2 * n + 1}" for n in UNITS for column in "AC"]
    add(book, "steps", [["sn", "step", "result"], *steps], pairs)
    add(book, "tall rows", [["sn", "result"], *([n, result] for n, _, result in steps)], [p.replace("C", "B") for p in pairs])
    header: list[Sequence[object]] = [["sn", "leak", "result"], [None, "mA"]]
    add(book, "tall header", [*header, *([n, 3.3, "PASS"] for n in UNITS)], ["A1:A2", "C1:C2"])
    save_in_all_formats(book, "cells")


def sheets() -> None:
    book = new_book()
    add(book, "old", [["PASS"] for _ in UNITS]).sheet_state = "hidden"
    book.active = add(book, "log", [["sn", "result"], [1, "FAIL"], [2, "FAIL"]])
    save_in_all_formats(book, "hidden")
    book.create_chartsheet("chart").add_chart(chart_of(book["log"]))
    del book["old"]
    book["log"].sheet_state = "hidden"
    book.active = book["chart"]
    book.save("chart.xlsx")


def stand_ins() -> None:
    """Formulas for which a library saves 0 or empty text."""
    with xlsxwriter.Workbook("uncalculated.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["leak", 0, "=2+7"])
    book = xlwt.Workbook()
    sheet = book.add_sheet("log")
    for row, value in enumerate(["leak", 0, xlwt.Formula("2+7")]):
        sheet.write(row, 0, value)
    book.save("uncalculated.xls")
    # Values that were saved, beside a cell that has only a style.
    with xlsxwriter.Workbook("calculated.xlsx") as book:
        sheet = book.add_worksheet()
        for row in UNITS:
            sheet.write_blank(row, 1, None, book.add_format({"border": 1}))
            sheet.write(row, 0, *(["=2+7", None, 9] if row % 2 else [0]))


def write_ods(name: str, rows: str) -> None:
    with zipfile.ZipFile(name, "w") as file:
        file.writestr("content.xml", f'<table:table table:name="log">{rows}</table:table>')


def bare_ods() -> None:
    row = '<table:table-row table:number-rows-repeated="{}"><table:table-cell {}/></table:table-row>'
    values = [(1, 'office:string-value="leak"'), (1, 'office:value="0"'), (1, 'table:formula="of:=2+7"')]
    write_ods("uncalculated.ods", "".join(row.format(*value) for value in values))
    write_ods("vast.ods", row.format(1_000_000, 'office:value="1" table:number-columns-repeated="16000"'))


def xlsb() -> None:
    with pyxlsbwriter.XlsbWriter("plain.xlsb") as book:
        book.add_sheet("log")
        book.write_sheet([["x"], *([1.234] for _ in UNITS)])
    # The library sets no formats. Format 10 is a percentage, and its 166, a date, is made a unit.
    date, unit = (code.encode("utf-16-le") for code in ("yyyy\\-mm\\-dd", '0.00000" mV"'))
    first_style = bytes.fromhex("e904 04 04000000 2f 10 0000")
    for name, number in [("percent", 10), ("unit", 166)]:
        with zipfile.ZipFile("plain.xlsb") as plain, zipfile.ZipFile(f"{name}.xlsb", "w", zipfile.ZIP_DEFLATED) as file:
            for part in plain.namelist():
                data = plain.read(part).replace(first_style + b"\0", first_style + bytes([number]))
                file.writestr(part, data.replace(b"\x0c\0\0\0" + date, b"\x0c\0\0\0" + unit) if name == "unit" else data)


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    for write in (cells, sheets, stand_ins, bare_ods, xlsb):
        write()
