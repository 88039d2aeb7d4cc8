//! Finding a board by its USB identity. No port is opened in the search.

use std::path::Path;

use anyhow::{Context, Result, bail};
use deciban_station::wire::{USB_ID, USB_SERIAL_NUMBER};
use serialport::{SerialPortInfo, SerialPortType};

/// As the name of a port, the only board that is plugged in.
pub const AUTO: &str = "auto";

/// The vendor and product of a micro:bit's interface chip, whatever program the board runs.
const MICROBIT: (u16, u16) = (0x0d28, 0x0204);

/// The port that `device` stands for.
pub fn resolve(device: &str) -> Result<String> {
    if device != AUTO {
        return Ok(device.into());
    }
    // serialport panics without this folder, which a container may lack.
    if cfg!(target_os = "linux") && !Path::new("/sys/class/tty").is_dir() {
        return only_board(&[]);
    }
    only_board(&serialport::available_ports().context("cannot list the serial ports")?)
}

fn only_board(ports: &[SerialPortInfo]) -> Result<String> {
    let names = ports.iter().filter(|port| is_board(port)).map(|port| port.port_name.as_str());
    // macOS lists each port twice, and its /dev/cu is the one that does not wait for a carrier.
    match names.filter(|name| !name.starts_with("/dev/tty.")).collect::<Vec<_>>()[..] {
        [name] => Ok(name.into()),
        [] => bail!(
            "no micro:bit, and no Pico with deciban's firmware, is on USB; \
             plug one in, or name a serial `port`"
        ),
        ref names => bail!("there are boards on {}; choose one with `port`", names.join(" and ")),
    }
}

fn is_board(port: &SerialPortInfo) -> bool {
    let SerialPortType::UsbPort(usb) = &port.port_type else { return false };
    let is_station = usb.serial_number.as_deref() == Some(USB_SERIAL_NUMBER);
    (usb.vid, usb.pid) == MICROBIT || (usb.vid, usb.pid) == USB_ID && is_station
}

#[cfg(test)]
mod tests {
    use serialport::UsbPortInfo;

    use super::*;

    fn usb(name: &str, vid: u16, pid: u16, serial: &str) -> SerialPortInfo {
        let serial_number = Some(serial.into());
        let usb = UsbPortInfo { vid, pid, serial_number, manufacturer: None, product: None };
        SerialPortInfo { port_name: name.into(), port_type: SerialPortType::UsbPort(usb) }
    }

    #[test]
    fn one_board_is_found_and_two_are_not_guessed_between() {
        let ports = [
            SerialPortInfo { port_name: "/dev/ttyS0".into(), port_type: SerialPortType::Unknown },
            usb("COM3", 0x0403, 0x6001, "DECIBAN"),
            usb("COM4", 0x2e8a, 0x000a, "E6614C775B6C7F31"),
            usb("/dev/tty.usbmodem1", 0x2e8a, 0x000a, "DECIBAN"),
            usb("/dev/cu.usbmodem1", 0x2e8a, 0x000a, "DECIBAN"),
            usb("/dev/ttyACM0", 0x0d28, 0x0204, "9900"),
        ];
        let found = |ports| only_board(ports).unwrap_or_else(|error| error.to_string());
        assert!(found(&ports[..3]).starts_with("no micro:bit"));
        assert_eq!(found(&ports[..5]), "/dev/cu.usbmodem1");
        assert_eq!(found(&ports[5..]), "/dev/ttyACM0");
        assert!(found(&ports).contains("on /dev/cu.usbmodem1 and /dev/ttyACM0; choose"));
    }
}
