//! The options that name a board, a lot and a record.

use std::path::PathBuf;

use deciban_station::Lot;

use crate::device::Connection;
use crate::session::{Note, RunRequest, lot_name};

#[derive(clap::Args)]
#[group(id = "board", multiple = false)]
#[command(next_help_heading = "Board")]
pub struct BoardArgs {
    /// Boot this firmware image under QEMU
    #[arg(long, value_name = "ELF")]
    qemu: Option<PathBuf>,
    /// Use the board on this serial port
    #[arg(long, value_name = "DEVICE")]
    port: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Lot")]
pub struct LotArgs {
    /// The name of the lot, by which a board counts attempts. Of a log that names lots, only its
    /// rows count
    #[arg(long, value_name = "NAME", value_parser = lot_name)]
    lot: Option<Lot>,
    /// Test a lot that the board has tested before
    #[arg(long, requires = "board")]
    retest: bool,
    /// Give up the board's unfinished run, which stays on its record
    #[arg(long, requires = "board")]
    abandon: bool,
    #[command(flatten)]
    record: RecordArgs,
}

#[derive(clap::Args)]
pub struct RecordArgs {
    /// A field for the record and the report, such as part, supplier or operator; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    note: Vec<Note>,
    /// Save the run as it goes, for `deciban replay`
    #[arg(long, value_name = "FILE.jsonl")]
    record: Option<PathBuf>,
}

impl RecordArgs {
    pub fn request(&self) -> RunRequest {
        RunRequest {
            notes: self.note.clone(),
            record: self.record.clone(),
            ..RunRequest::default()
        }
    }
}

impl LotArgs {
    pub fn request(&self, board: &BoardArgs) -> RunRequest {
        let mut request =
            RunRequest { retest: self.retest, abandon: self.abandon, ..self.record.request() };
        request.log.lot = self.lot.as_ref().map(Lot::to_string);
        request.board =
            board.qemu.clone().map(Connection::Qemu).or(board.port.clone().map(Connection::Port));
        request
    }
}
