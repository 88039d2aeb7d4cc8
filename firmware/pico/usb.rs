//! The serial port over USB. It never waits for the host, which may be gone.

use core::convert::Infallible;

use deciban_station::wire::{MAX_FRAME, USB_ID, USB_SERIAL_NUMBER};
use embedded_io::{ErrorType, Read, ReadReady, Write};
use rp2040_hal::usb::UsbBus;
use usb_device::bus::UsbBusAllocator;
use usb_device::device::{StringDescriptors, UsbDevice, UsbDeviceBuilder, UsbVidPid};
use usbd_serial::{SerialPort, USB_CLASS_CDC};

const PACKET: usize = 64;

pub struct Serial<'a> {
    device: UsbDevice<'a, UsbBus>,
    port: SerialPort<'a, UsbBus, [u8; 2 * PACKET], [u8; 2 * MAX_FRAME]>,
    /// The port is read a packet at a time, since each read is slow.
    packet: [u8; PACKET],
    unread: core::ops::Range<usize>,
    may_have_input: bool,
}

impl<'a> Serial<'a> {
    pub fn new(bus: &'a UsbBusAllocator<UsbBus>) -> Self {
        let port = SerialPort::new_with_store(bus, [0; _], [0; _]);
        let names = StringDescriptors::default()
            .manufacturer("deciban")
            .product("deciban station")
            .serial_number(USB_SERIAL_NUMBER);
        let builder = UsbDeviceBuilder::new(bus, UsbVidPid(USB_ID.0, USB_ID.1))
            .device_class(USB_CLASS_CDC)
            .strings(&[names])
            .and_then(|builder| builder.max_packet_size_0(PACKET as u8));
        let Ok(builder) = builder else { unreachable!() };
        let device = builder.build();
        Self { device, port, packet: [0; PACKET], unread: 0..0, may_have_input: false }
    }

    /// Answers the USB host, and moves data both ways. Call this all the time.
    pub fn poll(&mut self) {
        self.may_have_input |= self.device.poll(&mut [&mut self.port]);
        if self.may_have_input && self.unread.is_empty() {
            self.unread = 0..self.port.read(&mut self.packet).unwrap_or(0);
            self.may_have_input = !self.unread.is_empty();
        }
    }
}

impl ErrorType for Serial<'_> {
    type Error = Infallible;
}

impl ReadReady for Serial<'_> {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.unread.is_empty())
    }
}

impl Read for Serial<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        loop {
            if let Some(index) = self.unread.next() {
                *slot = self.packet[index];
                return Ok(1);
            }
            self.poll();
        }
    }
}

impl Write for Serial<'_> {
    /// Bytes without room are dropped. Their frame fails its checksum, and the host asks again.
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.port.write(bytes).ok();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
