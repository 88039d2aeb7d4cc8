//! A station on an STM32G071RB. It is built, but has never been run.
//!
//! This flash has ECC, and reading a word whose write was cut short raises the NMI. A product needs
//! a handler for it that clears the flag and makes the read return an error.

#![no_std]
#![no_main]

use deciban_station::sensor::{Kind, StrobePins};
use deciban_station::store::Store;
use deciban_station::wire::{MAX_FRAME, Server};
use deciban_station::{Station, VerdictPins};
use embassy_stm32::flash::Flash;
use embassy_stm32::gpio::{Input, Level, Output, Pull, Speed};
use embassy_stm32::peripherals::USART2;
use embassy_stm32::usart::{BufferedInterruptHandler, BufferedUart, Config};
use embassy_time::Instant;
use panic_reset as _;

embassy_stm32::bind_interrupts!(struct Interrupts { USART2 => BufferedInterruptHandler<USART2>; });

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = embassy_stm32::init(Default::default());
    let (mut sent, mut received) = ([0; MAX_FRAME], [0; MAX_FRAME]);
    let mut uart = BufferedUart::new(
        chip.USART2,
        chip.PA3,
        chip.PA2,
        &mut sent,
        &mut received,
        Interrupts,
        Config::default(),
    )
    .unwrap();
    let mut sensor = StrobePins::new(
        Input::new(chip.PB0, Pull::Down),
        Input::new(chip.PB1, Pull::Down),
        Input::new(chip.PB2, Pull::Down),
        Output::new(chip.PB3, Level::Low, Speed::Low),
    );
    let verdict_pins = VerdictPins {
        accept: Output::new(chip.PB4, Level::Low, Speed::Low),
        reject: Output::new(chip.PB5, Level::Low, Speed::Low),
        fault: Output::new(chip.PB6, Level::Low, Speed::Low),
        done: Output::new(chip.PB7, Level::Low, Speed::Low),
    };
    // memory.x keeps the code below the store.
    let store = Store::new(Flash::new_blocking(chip.FLASH), 96 * 1024..128 * 1024).unwrap();

    let mut station = Station::new(&store, verdict_pins, Kind::Judging);
    let mut server = Server::default();
    loop {
        // After an error on the line, the host sends its request again.
        server.serve(&mut station, &mut uart).ok();
        station.sample(&mut sensor, Instant::now().as_micros() as u32);
    }
}
