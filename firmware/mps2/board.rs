//! The main loop on the MPS2.

use deciban_station::Station;
use deciban_station::sensor::{Kind, StrobePins, Tmp105, Triggered};
use deciban_station::store::Store;
use deciban_station::wire::Server;

use crate::clock::Clock;
use crate::flash::{Psram, STORE};
use crate::i2c::Bus;
use crate::pins::{Acknowledge, Trigger};
use crate::serial::Serial;
use crate::watchdog::Watchdog;
use crate::{main_loop, pins};

const IDENTITY: &str = "deciban station on mps2-an386;";

/// 50 µs. The UART holds one byte, and the next comes after 87 µs.
pub const CYCLES_PER_TICK: u32 = crate::register::CLOCK_HZ / 20_000;

/// With its address pin tied low.
const THERMOMETER: u8 = 0x48;

#[cortex_m_rt::entry]
fn main() -> ! {
    let clock = Clock::start();
    pins::connect();
    let thermometer = Tmp105::new(Bus(clock), THERMOMETER);
    let mut sensor = Triggered::new(StrobePins::trigger(Trigger, Acknowledge), thermometer);
    let Ok(store) = Store::new(Psram, STORE) else { unreachable!() };
    let mut station = Station::new(&store, (), Kind::Measuring);
    let (mut serial, mut server) = (Serial::new(), Server::default());
    defmt::info!("{=str}", IDENTITY);
    let watchdog = Watchdog::start();
    main_loop::run(&mut station, |station| {
        watchdog.feed();
        let Ok(()) = server.serve(station, &mut serial);
        station.sample(&mut sensor, clock.now());
    })
}
