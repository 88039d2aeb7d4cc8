//! Numbering the distinct labels of a column, such as serial numbers, in the order met.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Labels are the same in any letter case.
#[derive(Default)]
pub struct Labels {
    /// All of them as written, one after another.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Built only once a label fails to sort after the last. Serial numbers seldom do.
    index: Option<HashTable<usize>>,
    hasher: DefaultHashBuilder,
}

impl Labels {
    /// The label's number, and whether it is new.
    #[inline]
    pub fn number(&mut self, label: &[u8]) -> (usize, bool) {
        if let Some(known) = self.find(label) {
            return (known, false);
        }
        let next = self.ends.len();
        self.bytes.extend_from_slice(label);
        self.ends.push(self.bytes.len());
        let Self { bytes, ends, index, hasher } = self;
        let rehash = |&number: &usize| hash(hasher, get(bytes, ends, number));
        index.as_mut().map(|index| index.insert_unique(rehash(&next), next, rehash));
        (next, true)
    }

    #[inline]
    pub fn find(&mut self, label: &[u8]) -> Option<usize> {
        let last = self.ends.len().checked_sub(1)?;
        let before = self.get(last);
        let differing = || {
            let pairs = before.iter().zip(label).filter(|(a, b)| a != b);
            let mut orders =
                pairs.map(|(a, b)| a.to_ascii_lowercase().cmp(&b.to_ascii_lowercase()));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        match before.len().cmp(&label.len()).then_with(differing) {
            Ordering::Equal => Some(last),
            Ordering::Less if self.index.is_none() => None,
            _ => self.look_up(label),
        }
    }

    pub fn get(&self, number: usize) -> &[u8] {
        get(&self.bytes, &self.ends, number)
    }

    pub fn contains(&self, label: &[u8]) -> bool {
        (0..self.count()).any(|number| self.get(number).eq_ignore_ascii_case(label))
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    fn look_up(&mut self, label: &[u8]) -> Option<usize> {
        let Self { bytes, ends, index, hasher } = self;
        let rehash = |&number: &usize| hash(hasher, get(bytes, ends, number));
        let index = index.get_or_insert_with(|| {
            let mut index = HashTable::with_capacity(ends.len());
            (0..ends.len())
                .for_each(|number| _ = index.insert_unique(rehash(&number), number, rehash));
            index
        });
        index
            .find(hash(hasher, label), |&number| {
                get(bytes, ends, number).eq_ignore_ascii_case(label)
            })
            .copied()
    }
}

fn hash(hasher: &DefaultHashBuilder, label: &[u8]) -> u64 {
    label.chunks(8).fold(0, |sum, chunk| {
        let word =
            chunk.iter().fold(0u64, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase()));
        hasher.hash_one((sum, word))
    })
}

fn get<'a>(bytes: &'a [u8], ends: &[usize], number: usize) -> &'a [u8] {
    &bytes[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_known_again_in_any_order_and_letter_case() {
        let mut labels = Labels::default();
        let numbers = ["sn9", "SN10", "SN10", "sn2", "SN9", "sn11", "Sn2"]
            .map(|label| labels.number(label.as_bytes()));
        assert_eq!(
            numbers,
            [(0, true), (1, true), (1, false), (2, true), (0, false), (3, true), (2, false)]
        );
    }
}
