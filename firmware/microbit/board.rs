//! The pins of the micro:bit, and the main loop.

use deciban_station::sensor::{Kind, StrobePins};
use deciban_station::store::Store;
use deciban_station::wire::Server;
use deciban_station::{Gauge, Station, VerdictPins};
use nrf51_hal::gpio::{Disconnected, Level, Pin, p0};
use nrf51_hal::{Clocks, Timer, pac};

use crate::flash::{Flash, STORE};
use crate::matrix::{self, Matrix};
use crate::serial::Serial;
use crate::watchdog::Watchdog;
use crate::{main_loop, ticker};

const IDENTITY: &str = "deciban station on microbit;";

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = pac::Peripherals::take().unwrap();
    // Below this supply the chip refuses to write or erase its flash.
    chip.POWER.pofcon.write(|w| w.pof().enabled().threshold().v25());
    // The internal oscillator is too inexact for the UART.
    let _clocks = Clocks::new(chip.CLOCK).enable_ext_hfosc();
    let mut clock = Timer::periodic(chip.TIMER0);
    clock.start(u32::MAX);

    let pins = p0::Parts::new(chip.GPIO);
    let input = Pin::<Disconnected>::into_pulldown_input;
    let output = |pin: Pin<Disconnected>| pin.into_push_pull_output(Level::Low);
    let mut sensor = StrobePins::new(
        input(pins.p0_01.degrade()),  // strobe, edge pin 2
        input(pins.p0_03.degrade()),  // pass, edge pin 0
        input(pins.p0_02.degrade()),  // fail, edge pin 1
        output(pins.p0_18.degrade()), // acknowledge, edge pin 8
    );
    let verdict_pins = VerdictPins {
        accept: output(pins.p0_23.degrade()), // edge pin 13
        reject: output(pins.p0_22.degrade()), // edge pin 14
        fault: output(pins.p0_21.degrade()),  // edge pin 15
        done: output(pins.p0_16.degrade()),   // edge pin 16
    };
    let rows = [pins.p0_13.degrade(), pins.p0_14.degrade(), pins.p0_15.degrade()];
    let columns = [
        pins.p0_04.degrade(),
        pins.p0_05.degrade(),
        pins.p0_06.degrade(),
        pins.p0_07.degrade(),
        pins.p0_08.degrade(),
        pins.p0_09.degrade(),
        pins.p0_10.degrade(),
        pins.p0_11.degrade(),
        pins.p0_12.degrade(),
    ];
    let mut matrix = Matrix::new(rows.map(output), columns.map(output));
    let Ok(store) = Store::new(Flash(chip.NVMC), STORE) else { unreachable!() };
    let mut station = Station::new(&store, verdict_pins, Kind::Judging);
    let mut serial = Serial::new(chip.UART0, pins.p0_24.degrade(), pins.p0_25.degrade());
    // QEMU can take a second to notice the receiver, unless a timer fires after it is enabled.
    Timer::new(chip.TIMER2).delay(10);
    ticker::prepare(chip.TIMER1);

    let mut server = Server::default();
    let mut gauge = Gauge::<{ matrix::LAMPS }>::default();
    defmt::info!("{=str}", IDENTITY);
    let watchdog = Watchdog::start(chip.WDT);
    main_loop::run(&mut station, |station| {
        watchdog.feed();
        let Ok(()) = server.serve(station, &mut serial);
        let now = clock.read();
        station.sample(&mut sensor, now);
        if matrix.is_due(now) {
            matrix.scan(gauge.lit(station, now), now);
        }
    })
}

/// Every interrupt comes here, and only these two are unmasked.
#[cortex_m_rt::exception]
#[allow(unsafe_code)] // cortex-m-rt asks for it, since this handler also gets the NMI.
unsafe fn DefaultHandler(number: i16) {
    if number == pac::Interrupt::UART0 as i16 {
        crate::serial::on_interrupt();
    } else {
        assert!(number == pac::Interrupt::TIMER1 as i16);
        main_loop::on_tick();
    }
}
