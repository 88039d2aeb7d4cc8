//! The way that a run took, in bounded memory.

use deciban_station::AnyState;

const MOST_MARKS: usize = 2048;

/// The state after each entry that is no pass. A long run keeps every second, fourth, ... of them.
#[derive(Clone, Debug, Default)]
pub struct Path {
    marks: Vec<AnyState>,
    offered: u64,
    halvings: u32,
}

impl Path {
    pub fn mark(&mut self, state: AnyState) {
        self.offered += 1;
        if self.offered.trailing_zeros() < self.halvings {
            return;
        }
        self.marks.push(state);
        if self.marks.len() == MOST_MARKS {
            self.marks = self.marks.iter().copied().skip(1).step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The marks between `start` and `end`, and those two.
    pub fn until(&self, start: AnyState, end: AnyState) -> Vec<AnyState> {
        let marks = self.marks.iter().copied().take_while(|mark| mark.counts().n < end.counts().n);
        [start].into_iter().chain(marks).chain([end]).collect()
    }
}
