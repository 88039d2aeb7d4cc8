//! The UART to the USB interface chip, received by interrupt.
//!
//! The UART holds six bytes, half a millisecond's worth, and a journal record takes longer.

use core::cell::RefCell;
use core::convert::Infallible;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m::interrupt::{self as interrupts, Mutex};
use deciban_station::wire::MAX_FRAME;
use embedded_io::{ErrorType, Read, ReadReady, Write, WriteReady};
use heapless::Deque;
use nrf51_hal::gpio::{Disconnected, Level, Pin};
use nrf51_hal::pac::{Interrupt, NVIC, UART0};
use nrf51_hal::uart::{Baudrate, Parity, Pins, Uart};

struct Shared {
    uart: Option<Uart<UART0>>,
    /// The host waits for each reply, so one frame is all that can be on its way.
    received: Deque<u8, MAX_FRAME>,
}

static SHARED: Mutex<RefCell<Shared>> =
    Mutex::new(RefCell::new(Shared { uart: None, received: Deque::new() }));

fn with_shared<T>(action: impl FnOnce(&mut Shared) -> T) -> T {
    interrupts::free(|section| action(&mut SHARED.borrow(section).borrow_mut()))
}

/// Whether `received` has a byte. The main loop can ask this without a critical section.
static HAS_INPUT: AtomicBool = AtomicBool::new(false);

pub fn on_interrupt() {
    with_shared(|Shared { uart, received }| {
        let mut byte = [0];
        if let Some(uart) = uart
            && uart.read_ready() == Ok(true)
            && uart.read(&mut byte) == Ok(1)
        {
            // A byte without room fails its frame's checksum, and the host sends that again.
            received.push_back(byte[0]).ok();
            HAS_INPUT.store(true, Relaxed);
        }
    });
}

pub struct Serial(());

impl Serial {
    #[allow(unsafe_code)]
    pub fn new(peripheral: UART0, transmit: Pin<Disconnected>, receive: Pin<Disconnected>) -> Self {
        let txd = transmit.into_push_pull_output(Level::High);
        let pins = Pins { txd, rxd: receive.into_floating_input(), cts: None, rts: None };
        let uart = Uart::new(peripheral, pins, Parity::EXCLUDED, Baudrate::BAUD115200);
        // SAFETY: `uart` owns these registers, but has no method for them and is not yet in use.
        let registers = unsafe { &*UART0::ptr() };
        registers.intenset.write(|w| w.rxdrdy().set());
        // The HAL waits for the previous byte before each write, so one has to be sent: the zero
        // that it wrote itself, before enabling the UART, never leaves under QEMU.
        // SAFETY: every byte is a valid value of TXD.
        registers.txd.write(|w| unsafe { w.bits(0) });
        with_shared(|shared| shared.uart = Some(uart));
        // SAFETY: no critical section here relies on this interrupt being masked.
        unsafe { NVIC::unmask(Interrupt::UART0) };
        Self(())
    }
}

impl ErrorType for Serial {
    type Error = Infallible;
}

impl ReadReady for Serial {
    #[inline(always)]
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(HAS_INPUT.load(Relaxed))
    }
}

impl Read for Serial {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        loop {
            let next = with_shared(|Shared { received, .. }| {
                HAS_INPUT.store(received.len() > 1, Relaxed);
                received.pop_front()
            });
            if let Some(byte) = next {
                *slot = byte;
                return Ok(1);
            }
        }
    }
}

impl Write for Serial {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.flush()?;
        with_shared(|shared| shared.uart.as_mut().map_or(Ok(0), |uart| uart.write(bytes)))
    }

    /// Waits outside the critical section, so that reception goes on.
    fn flush(&mut self) -> Result<(), Infallible> {
        while !with_shared(|shared| shared.uart.as_mut().map_or(Ok(true), Uart::write_ready))? {}
        Ok(())
    }
}
