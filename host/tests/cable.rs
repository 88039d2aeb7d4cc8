//! A micro:bit that goes on sampling while its serial port is gone.

#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use common::{Folder, MICROBIT, ONE_IN_FIVE, stop};
use deciban::sequential::Outcome;
use deciban_host::device::Qemu;
use deciban_station::Entry;
use serialport::{SerialPort, TTYPort};

/// Makes `device` a serial port to the board for as long as `action` takes.
fn plugged_in<T>(board: &Qemu, device: &Path, action: impl FnOnce() -> T) -> T {
    // Unlike the originals, the clones are not inherited by the host, which would keep them open.
    let clones =
        |(near, far): (TTYPort, TTYPort)| (near.try_clone_native(), far.try_clone_native());
    let (near, far) = clones(TTYPort::pair().unwrap());
    let (mut near, far, mut uart) = (near.unwrap(), far.unwrap(), board.uart().unwrap());
    std::os::unix::fs::symlink(far.name().unwrap(), device).unwrap();
    near.set_timeout(Duration::from_millis(2)).unwrap();
    uart.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
    let is_pulled = AtomicBool::new(false);
    let relay = |from: &mut dyn Read, to: &mut dyn Write| {
        let mut bytes = [0; 256];
        from.read(&mut bytes).and_then(|count| to.write_all(&bytes[..count])).ok();
    };
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_pulled.load(Ordering::Relaxed) {
                relay(&mut near, &mut uart);
                relay(&mut uart, &mut near);
            }
        });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(action));
        is_pulled.store(true, Ordering::Relaxed);
        fs::remove_file(device).unwrap();
        outcome.unwrap()
    })
}

#[test]
fn a_cable_pulled_and_put_back_loses_nothing() {
    let (board, folder) = (Qemu::boot(&MICROBIT).unwrap(), Folder::with_plan(ONE_IN_FIVE));
    let (mut pins, device) = (board.pins().unwrap(), folder.path("port"));
    let mut present = |units: std::ops::RangeInclusive<u64>| {
        let outcome = |n| if n == 3 || n == 11 { Outcome::Fail } else { Outcome::Pass };
        units.for_each(|n| pins.present(Entry::Single(outcome(n))).unwrap());
    };
    let (host, mut lines) = plugged_in(&board, &device, || {
        let mut command = folder.command("start plan.toml --port ./port --record saved --json");
        let mut host = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(host.stderr.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("n     0")));
        present(1..=2);
        assert!(lines.any(|line| line.contains("n     2")));
        (host, lines)
    });
    present(3..=11);
    assert!(lines.any(|line| line.contains("No answer")));
    let output = plugged_in(&board, &device, || host.wait_with_output().unwrap());
    let live = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((stop(&live), &live), (("reject", 11, 2), &folder.json("replay saved")));
    assert!(folder.read("saved").contains(r#"{"passes":7,"then":"fail","#));
}
