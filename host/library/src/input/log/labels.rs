//! Numbering the distinct labels of a column, such as serial numbers, in the order met.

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
        let next = self.ends.len();
        let is_ascending = self.index.is_none()
            && next.checked_sub(1).is_none_or(|last| {
                let last = self.get(last);
                let differing = || {
                    last.iter()
                        .zip(label)
                        .map(|(a, b)| (a.to_ascii_lowercase(), b.to_ascii_lowercase()))
                        .find(|(a, b)| a != b)
                };
                last.len() < label.len()
                    || last.len() == label.len() && differing().is_some_and(|(a, b)| a < b)
            });
        if !is_ascending && let Some(known) = self.find_or_index(label) {
            return (known, false);
        }
        self.bytes.extend_from_slice(label);
        self.ends.push(self.bytes.len());
        (next, true)
    }

    pub fn get(&self, number: usize) -> &[u8] {
        get(&self.bytes, &self.ends, number)
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Finds the label, or enters it in the index under the next number.
    fn find_or_index(&mut self, label: &[u8]) -> Option<usize> {
        let Self { bytes, ends, index, hasher } = self;
        let last = ends.len() - 1;
        if get(bytes, ends, last) == label {
            return Some(last);
        }
        let hash = |label: &[u8]| {
            label.chunks(8).fold(0, |sum, chunk| {
                let folded = chunk
                    .iter()
                    .fold(0u64, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase()));
                hasher.hash_one((sum, folded))
            })
        };
        let rehash = |&number: &usize| hash(get(bytes, ends, number));
        let index = index.get_or_insert_with(|| {
            let mut index = HashTable::with_capacity(ends.len());
            (0..ends.len())
                .for_each(|number| _ = index.insert_unique(rehash(&number), number, rehash));
            index
        });
        let is_it = |&number: &usize| get(bytes, ends, number).eq_ignore_ascii_case(label);
        let number = *index.entry(hash(label), is_it, rehash).or_insert(ends.len()).get();
        (number < ends.len()).then_some(number)
    }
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
