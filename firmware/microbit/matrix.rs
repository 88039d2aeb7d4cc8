//! The 5 by 5 LEDs, which are wired as 3 rows by 9 columns.

use deciban_station::Micros;
use embedded_hal::digital::OutputPin;
use nrf51_hal::gpio::{Output, Pin, PushPull};

pub const LAMPS: u8 = 25;

/// Three rows of 4 ms refresh the picture 83 times a second.
const ROW_TIME: Micros = 4_000;

/// The wired (row, column) of each LED, as seen from the front.
const WIRING: [[(u8, u8); 5]; 5] = [
    [(0, 0), (1, 3), (0, 1), (1, 4), (0, 2)],
    [(2, 3), (2, 4), (2, 5), (2, 6), (2, 7)],
    [(1, 1), (0, 8), (1, 2), (2, 8), (1, 0)],
    [(0, 7), (0, 6), (0, 5), (0, 4), (0, 3)],
    [(2, 2), (1, 6), (2, 0), (1, 5), (2, 1)],
];

type Line = Pin<Output<PushPull>>;

/// An LED is lit while its row is high and its column low.
pub struct Matrix {
    rows: [Line; 3],
    columns: [Line; 9],
    row: u8,
    since: Micros,
}

impl Matrix {
    pub fn new(rows: [Line; 3], columns: [Line; 9]) -> Self {
        Self { rows, columns, row: 0, since: 0 }
    }

    /// Whether it is time to [`scan`](Self::scan).
    #[inline(always)]
    pub fn is_due(&self, now: Micros) -> bool {
        now.wrapping_sub(self.since) >= ROW_TIME
    }

    /// Moves on to the next row. The picture fills from the bottom.
    #[inline(never)]
    pub fn scan(&mut self, lit: u8, now: Micros) {
        let Ok(()) = self.rows[usize::from(self.row)].set_low();
        (self.row, self.since) = ((self.row + 1) % 3, now);
        for (index, &(row, column)) in (0..).zip(WIRING.iter().rev().flatten()) {
            if row == self.row {
                let Ok(()) = self.columns[usize::from(column)].set_state((index >= lit).into());
            }
        }
        let Ok(()) = self.rows[usize::from(self.row)].set_high();
    }
}
