//! The main loop on the MPS2.

use deciban_station::Station;
use deciban_station::sensor::{Kind, Tmp105};
use deciban_station::store::Store;
use deciban_station::wire::Server;

use crate::clock::Clock;
use crate::flash::{Psram, STORE};
use crate::i2c::Bus;
use crate::serial::Serial;

const IDENTITY: &str = "deciban station on mps2-an386;";

/// With its address pin tied low.
const THERMOMETER: u8 = 0x48;

#[cortex_m_rt::entry]
fn main() -> ! {
    let clock = Clock::start();
    let mut sensor = Tmp105::new(Bus(clock), THERMOMETER);
    let Ok(store) = Store::new(Psram, STORE) else { unreachable!() };
    let mut station = Station::new(&store, (), Kind::Measuring);
    let (mut serial, mut server) = (Serial::new(), Server::default());
    defmt::info!("{=str}", IDENTITY);
    loop {
        let Ok(()) = server.serve(&mut station, &mut serial);
        station.sample(&mut sensor, clock.now());
    }
}
