//! The station's end of the serial line.

use embedded_io::{Read, ReadReady, Write};
use embedded_storage::nor_flash::NorFlash;

use super::{Command, FrameReader, Header, MAX_FRAME, PROTOCOL, Refusal, Reply, encode};
use crate::log::info;
use crate::{AnyState, Indicator, Station};

/// Answers every sound request. A damaged frame gets no answer, so the host sends it again.
#[derive(Default)]
pub struct Server {
    reader: FrameReader,
}

impl Server {
    /// Handles the bytes that are waiting, up to the first reply.
    #[inline(never)] // Keeps its buffers off the stack while the Bayes factor is worked out.
    pub fn serve<U: Read + ReadReady + Write>(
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
            if let Some(reply) = self.reader.push(byte[0]).and_then(|frame| answer(station, frame))
            {
                return send(&reply, uart);
            }
        }
        Ok(())
    }
}

fn answer(
    station: &mut Station<'_, impl NorFlash, impl Indicator>,
    payload: &[u8],
) -> Option<(Header, Reply<AnyState>)> {
    let (Header { protocol, sequence }, rest) = postcard::take_from_bytes(payload).ok()?;
    let result = match postcard::take_from_bytes::<Command<'_>>(rest) {
        Ok((command, [])) if protocol == PROTOCOL => station.execute(&command),
        _ => Err(Refusal::Unreadable),
    };
    if let Err(refusal) = result {
        info!("refused request {}: {}", sequence, refusal);
    }
    Some((Header { protocol: PROTOCOL, sequence }, Reply { result, status: station.status() }))
}

#[inline(never)]
fn send<U: Write>(reply: &(Header, Reply<AnyState>), uart: &mut U) -> Result<(), U::Error> {
    uart.write_all(encode(reply, &mut [0; MAX_FRAME]).unwrap_or_default())
}
