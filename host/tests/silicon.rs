//! What QEMU forgives and a chip does not. QEMU logs writes to the registers that it lacks, and the
//! expected ones are from the chips' register maps.

mod common;

use std::io::{self, Read, Write};
use std::path::Path;

use common::{Folder, MICROBIT, MPS2, ONE_IN_FIVE};
use deciban::Interval;
use deciban_host::device::{Link, NewRun, Qemu};
use deciban_host::plan_file::PlanFile;
use deciban_station::Source;
use deciban_station::wire::{Header, MAX_FRAME, encode};

/// The start of QEMU's log while `action` runs, in which the board is up.
fn log_of(image: &Path, options: &[&str], action: impl FnOnce(&mut Link)) -> String {
    let folder = Folder::new();
    let log = folder.path("log");
    // Slowed to its real speed, the board logs less.
    let logging = ["-icount", "shift=6,align=on", "-d", "unimp", "-D", log.to_str().unwrap()];
    action(&mut Qemu::boot_with(image, &[&logging, options].concat()).unwrap().link().unwrap());
    io::read_to_string(std::fs::File::open(log).unwrap().take(20_000)).unwrap()
}

#[track_caller]
fn assert_logged(log: &str, lines: &[&str]) {
    for line in lines {
        assert!(log.contains(line), "{line} is not in:\n{log}");
    }
}

#[test]
fn the_microbit_guards_its_flash_and_feeds_its_watchdog() {
    let power_fail_at_2v5 = "clock_write: 0x510 <- 0x5";
    let timeout_start_and_feed = [
        "offset 0x00010504, value 0x00010000",
        "offset 0x00010000, value 0x00000001",
        "offset 0x00010600, value 0x6e524635",
    ];
    let log = log_of(&MICROBIT, &[], |_| ());
    assert_logged(&log, &[power_fail_at_2v5]);
    assert_logged(&log, &timeout_start_and_feed);
}

#[test]
fn the_mps2_connects_its_i2c_starts_its_watchdog_and_waits_for_a_trigger() {
    let file = PlanFile::load(&Folder::with_plan(ONE_IN_FIVE).path("plan.toml")).unwrap();
    let limits = Some(Interval::new(-50.0, 50.0));
    let log = log_of(&MPS2, &["-trace", "cmsdk_apb_watchdog_write"], |link| {
        let new_run = NewRun { source: Source::Sensor, limits, ..NewRun::default() };
        link.start(&file, &new_run).unwrap();
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert_eq!(link.status().unwrap().run.unwrap().progress.entries, 0);
    });
    assert_logged(&log, &["offset 0x018, value 0x00008000", "offset 0x018, value 0x00000200"]);
    assert_logged(&log, &["offset 0x8 data 0x3", "offset 0xc data 0x1"]);
}

/// A board that answers everything in this version of the protocol.
struct Speaking(u8);

impl Read for Speaking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let header = Header { protocol: self.0, sequence: 1 };
        encode(&header, &mut [0; MAX_FRAME]).unwrap().read(buffer)
    }
}

impl Write for Speaking {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn another_protocol_is_met_with_the_way_to_update() {
    let complaint = |protocol| Link::over(Speaking(protocol)).err().unwrap().to_string();
    assert!(complaint(1).contains("Update the firmware: run firmware/images"));
    assert!(complaint(200).ends_with("Update this program"));
}
