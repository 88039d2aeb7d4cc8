//! Messages as bytes: postcard, then a CRC-32, then COBS between two zero bytes.

use heapless::Vec;
use serde::Serialize;

use crate::CRC;

/// The longest frame, with both its zero bytes.
pub const MAX_FRAME: usize = 256;

const CRC_BYTES: usize = 4;

/// Two zero bytes, and COBS's overhead of one byte in 254.
const FRAMING_BYTES: usize = 3;

/// Frames `message` in `buffer`; `None` if it is too long.
///
/// The leading zero ends any noise or half frame that went before.
pub fn encode<'a>(message: &impl Serialize, buffer: &'a mut [u8; MAX_FRAME]) -> Option<&'a [u8]> {
    let mut plain = [0; MAX_FRAME - FRAMING_BYTES];
    let length = postcard::to_slice(message, &mut plain).ok()?.len();
    let (payload, checksum) = plain.get_mut(..length + CRC_BYTES)?.split_at_mut(length);
    checksum.copy_from_slice(&CRC.checksum(payload).to_le_bytes());
    buffer.fill(0);
    let stuffed = cobs::try_encode(&plain[..length + CRC_BYTES], &mut buffer[1..]).ok()?;
    buffer.get(..stuffed + 2)
}

/// Collects bytes into frames, and drops those that are damaged.
#[derive(Default)]
pub struct FrameReader {
    bytes: Vec<u8, MAX_FRAME>,
    ended: bool,
}

impl FrameReader {
    /// Takes one byte. If it ends a sound frame, returns that frame's postcard payload.
    pub fn push(&mut self, byte: u8) -> Option<&[u8]> {
        if core::mem::replace(&mut self.ended, byte == 0) {
            self.bytes.clear();
        }
        if byte != 0 {
            // A frame that overflows is cut short, and so fails its checksum.
            self.bytes.push(byte).ok();
            return None;
        }
        let length = cobs::decode_in_place(&mut self.bytes).ok()?;
        let (payload, checksum) = self.bytes.get(..length)?.split_last_chunk()?;
        (!payload.is_empty() && CRC.checksum(payload).to_le_bytes() == *checksum).then_some(payload)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payloads(bytes: &[u8]) -> std::vec::Vec<std::vec::Vec<u8>> {
        let mut reader = FrameReader::default();
        bytes.iter().filter_map(|&byte| reader.push(byte).map(<[u8]>::to_vec)).collect()
    }

    #[test]
    fn the_checksum_is_the_catalogued_one() {
        let frame = encode(b"123456789", &mut [7; MAX_FRAME]).unwrap().to_vec();
        assert_eq!(frame, b"\0\x0e123456789\x26\x39\xf4\xcb\0");
    }

    #[test]
    fn any_flipped_bit_loses_that_frame_and_no_other() {
        let frame = encode(&[1u8, 0, 2, 0, 0, 3], &mut [0; MAX_FRAME]).unwrap().to_vec();
        for bit in 8..8 * (frame.len() - 1) {
            let mut stream = frame.repeat(2);
            stream[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(payloads(&stream), [[1, 0, 2, 0, 0, 3]], "bit {bit}");
        }
    }

    #[test]
    fn recovers_after_endless_noise() {
        let mut stream = vec![0x55; 10 * MAX_FRAME];
        stream.extend(encode(&9u8, &mut [0; MAX_FRAME]).unwrap());
        assert_eq!(payloads(&stream), [[9]]);
    }
}
