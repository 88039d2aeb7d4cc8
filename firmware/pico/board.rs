//! The pins of the Pico, and what its main loop does.

use core::cell::RefCell;

use deciban_station::sensor::{Kind, StrobePins, Tmp105, Triggered};
use deciban_station::store::Store;
use deciban_station::wire::Server;
use deciban_station::{Station, VerdictPins};
use rp2040_hal::clocks::init_clocks_and_plls;
use rp2040_hal::fugit::{ExtU32, RateExtU32};
use rp2040_hal::gpio::{PinState, Pins};
use rp2040_hal::usb::UsbBus;
use rp2040_hal::{Adc, Clock, I2C, Sio, Timer, Watchdog, pac};
use usb_device::bus::UsbBusAllocator;

use crate::analog::Analog;
use crate::flash::{Flash, STORE};
use crate::main_loop;
use crate::meters::Meters;
use crate::usb::Serial;

const IDENTITY: &str = "deciban station on pico;";

const CRYSTAL_HZ: u32 = 12_000_000;

/// 100 µs at 125 MHz.
pub const CYCLES_PER_TICK: u32 = 12_500;

/// With its address pin tied low.
const THERMOMETER: u8 = 0x48;

/// One request can erase four sectors, each of which may take the flash 0.4 s.
const WATCHDOG_SECONDS: u32 = 2;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut chip = pac::Peripherals::take().unwrap();
    let resets = &mut chip.RESETS;
    let mut watchdog = Watchdog::new(chip.WATCHDOG);
    // This resets the pins, and so comes before anything that could hang.
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, Sio::new(chip.SIO).gpio_bank0, resets);
    let (system, usb) = (chip.PLL_SYS, chip.PLL_USB);
    let Ok(clocks) = init_clocks_and_plls(
        CRYSTAL_HZ,
        chip.XOSC,
        chip.CLOCKS,
        system,
        usb,
        resets,
        &mut watchdog,
    ) else {
        unreachable!()
    };
    let clock = Timer::new(chip.TIMER, resets, &clocks);

    let handshake = StrobePins::new(
        pins.gpio2.into_pull_down_input().into_dyn_pin(), // strobe or trigger
        pins.gpio3.into_pull_down_input().into_dyn_pin(), // pass
        pins.gpio4.into_pull_down_input().into_dyn_pin(), // fail
        pins.gpio5.into_push_pull_output(),               // acknowledge
    );
    let verdict_pins = VerdictPins {
        accept: pins.gpio6.into_push_pull_output().into_dyn_pin(),
        reject: pins.gpio7.into_push_pull_output().into_dyn_pin(),
        fault: pins.gpio8.into_push_pull_output().into_dyn_pin(),
        done: pins.gpio9.into_push_pull_output().into_dyn_pin(),
    };
    // The LED shows that the station runs.
    let _led = pins.gpio25.into_push_pull_output_in_state(PinState::High);
    let analog_pins = [
        pins.gpio26.into_floating_input().into_dyn_pin(),
        pins.gpio27.into_floating_input().into_dyn_pin(),
        pins.gpio28.into_floating_input().into_dyn_pin(),
        pins.gpio29.into_floating_input().into_dyn_pin(),
    ];
    let analog = RefCell::new(Analog::new(Adc::new(chip.ADC, resets), analog_pins));
    let (sda, scl) = (pins.gpio20.reconfigure(), pins.gpio21.reconfigure());
    let bus = I2C::i2c0(chip.I2C0, sda, scl, 100.kHz(), resets, clocks.system_clock.freq());
    let mut sensor = Triggered::new(handshake, Meters::new(&analog, Tmp105::new(bus, THERMOMETER)));

    let Ok(store) = Store::new(Flash::new(&analog), STORE) else { unreachable!() };
    let mut station = Station::new(&store, verdict_pins, Kind::Selectable);
    let usb = UsbBus::new(chip.USBCTRL_REGS, chip.USBCTRL_DPRAM, clocks.usb_clock, true, resets);
    let usb = UsbBusAllocator::new(usb);
    let (mut serial, mut server) = (Serial::new(&usb), Server::default());
    defmt::info!("{=str}", IDENTITY);
    watchdog.start(WATCHDOG_SECONDS.secs());
    main_loop::run(&mut station, |station| {
        watchdog.feed();
        serial.poll();
        let Ok(()) = server.serve(station, &mut serial);
        station.sample(&mut sensor, clock.get_counter_low());
    })
}
