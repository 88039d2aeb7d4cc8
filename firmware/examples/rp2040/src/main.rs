//! A station on an RP2040 with 2 MiB of flash. It is built, but has never been run.

#![no_std]
#![no_main]

use deciban_station::sensor::{Kind, StrobePins};
use deciban_station::store::Store;
use deciban_station::wire::{MAX_FRAME, Server};
use deciban_station::{Station, VerdictPins};
use embassy_rp::flash::Flash;
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::peripherals::UART0;
use embassy_rp::uart::{BufferedInterruptHandler, BufferedUart, Config};
use embassy_time::Instant;
use panic_reset as _;

const FLASH_BYTES: usize = 2 * 1024 * 1024;

/// memory.x keeps the code below this.
const STORE_START: u32 = FLASH_BYTES as u32 - 32 * 1024;

embassy_rp::bind_interrupts!(struct Interrupts { UART0_IRQ => BufferedInterruptHandler<UART0>; });

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = embassy_rp::init(Default::default());
    let (mut sent, mut received) = ([0; MAX_FRAME], [0; MAX_FRAME]);
    let mut uart = BufferedUart::new(
        chip.UART0,
        chip.PIN_0,
        chip.PIN_1,
        Interrupts,
        &mut sent,
        &mut received,
        Config::default(),
    );
    let mut sensor = StrobePins::new(
        Input::new(chip.PIN_2, Pull::Down),
        Input::new(chip.PIN_3, Pull::Down),
        Input::new(chip.PIN_4, Pull::Down),
        Output::new(chip.PIN_5, Level::Low),
    );
    let verdict_pins = VerdictPins {
        accept: Output::new(chip.PIN_6, Level::Low),
        reject: Output::new(chip.PIN_7, Level::Low),
        fault: Output::new(chip.PIN_8, Level::Low),
        done: Output::new(chip.PIN_9, Level::Low),
    };
    let flash = Flash::<_, _, FLASH_BYTES>::new_blocking(chip.FLASH);
    let store = Store::new(flash, STORE_START..FLASH_BYTES as u32).unwrap();

    let mut station = Station::new(&store, verdict_pins, Kind::Judging);
    let mut server = Server::default();
    loop {
        // After an error on the line, the host sends its request again.
        server.serve(&mut station, &mut uart).ok();
        station.sample(&mut sensor, Instant::now().as_micros() as u32);
    }
}
