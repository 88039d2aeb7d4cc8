//! The station's end of the serial line.

use embedded_io::{Read, ReadReady, Write};
use embedded_storage::nor_flash::NorFlash;

use super::{Answer, Command, FrameReader, Header, MAX_FRAME, PROTOCOL, Refusal, encode};
use crate::log::info;
use crate::{AnyState, Indicator, Station};

/// Answers every sound request. A damaged frame gets no answer, so the host sends it again.
#[derive(Default)]
pub struct Server {
    reader: FrameReader,
}

impl Server {
    /// Handles the bytes that are waiting, up to the first reply.
    #[inline]
    pub fn serve<U: Read + ReadReady + Write>(
        &mut self,
        station: &mut Station<'_, impl NorFlash, impl Indicator>,
        uart: &mut U,
    ) -> Result<(), U::Error> {
        if uart.read_ready()? { self.receive(station, uart) } else { Ok(()) }
    }

    #[inline(never)] // Keeps its buffers off the stack while the Bayes factor is worked out.
    fn receive<U: Read + ReadReady + Write>(
        &mut self,
        station: &mut Station<'_, impl NorFlash, impl Indicator>,
        uart: &mut U,
    ) -> Result<(), U::Error> {
        let mut byte = [0];
        // Bounded, so that a babbling line cannot starve the sensor.
        for _ in 0..MAX_FRAME {
            if !uart.read_ready()? || uart.read(&mut byte)? == 0 {
                break;
            }
            let Some(payload) = self.reader.push(byte[0]) else { continue };
            let Ok((Header { protocol, sequence }, rest)) = postcard::take_from_bytes(payload)
            else {
                continue;
            };
            let result = match postcard::take_from_bytes::<Command<'_>>(rest) {
                Ok((command, [])) if protocol == PROTOCOL => station.execute(&command),
                _ => Err(Refusal::Unreadable),
            };
            return reply(station, sequence, &result, uart);
        }
        Ok(())
    }
}

#[inline(never)] // Keeps its buffers off the stack while a command works out a Bayes factor.
fn reply<U: Write>(
    station: &Station<'_, impl NorFlash, impl Indicator>,
    sequence: u16,
    result: &Result<Answer<AnyState>, Refusal>,
    uart: &mut U,
) -> Result<(), U::Error> {
    if let Err(refusal) = *result
        && refusal != Refusal::Busy
    {
        info!("refused request {}: {}", sequence, refusal);
    }
    // The fields of a `Reply`, borrowed: this can run on top of the stack of a Bayes factor.
    let reply =
        (Header { protocol: PROTOCOL, sequence }, result, station.run(), station.saved_entries());
    uart.write_all(encode(&reply, &mut [0; MAX_FRAME]).unwrap_or_default())
}
