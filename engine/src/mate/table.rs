//! The solver's memory, of fixed size.

use std::ops::Range;

use super::status::Status;
use crate::Hand;

/// A board's entries, one for each hand, are within this many slots of its home slot.
const WINDOW: usize = 16;

/// A position, as its board with the side to move, and the attacker's hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub(super) board: u64,
    pub(super) hand: Hand,
}

#[derive(Clone, Copy)]
struct Entry {
    board: u64,
    hand: Hand,
    /// The nodes spent on this position, which losing it would waste. Zero marks a free slot.
    work: u32,
    status: Status,
}

impl Entry {
    const FREE: Self =
        Self { board: 0, hand: Hand::EMPTY, work: 0, status: Status::Escape { hand: Hand::EMPTY } };
}

pub(super) struct Table {
    entries: Vec<Entry>,
}

impl Table {
    pub(super) fn new(mib: usize) -> Self {
        Self::with_slots((mib.max(1) << 20) / size_of::<Entry>())
    }

    pub(super) fn with_slots(slots: usize) -> Self {
        Self { entries: vec![Entry::FREE; slots.max(WINDOW)] }
    }

    pub(super) fn clear(&mut self) {
        self.entries.fill(Entry::FREE);
    }

    /// What is known of `key` after the moves whose hash is `line`, from its own entry or from one
    /// for the same board with another hand. Of several mates it gives the shortest.
    pub(super) fn get(&self, key: Key, line: u32) -> Option<Status> {
        let mut known = None;
        let used = self.entries[self.window(key)].iter().take_while(|entry| entry.work > 0);
        for entry in used.filter(|entry| entry.board == key.board) {
            let applies = match (entry.status, known) {
                (Status::Mate { hand, plies }, Some(Status::Mate { plies: shortest, .. })) => {
                    key.hand.covers(hand) && plies < shortest
                }
                (_, Some(Status::Mate { .. })) => false,
                (Status::Mate { hand, .. }, _) => key.hand.covers(hand),
                (Status::Escape { hand }, _) if hand.covers(key.hand) => return Some(entry.status),
                (Status::Escape { .. }, _) => false,
                (Status::Cycle { line: only, .. }, _) => entry.hand == key.hand && only == line,
                (Status::Open { .. }, _) => entry.hand == key.hand,
            };
            if applies {
                known = Some(entry.status);
            }
        }
        known
    }

    /// Records `status`, which took `nodes` to learn. In a full window it displaces the entry that
    /// took the least work.
    pub(super) fn put(&mut self, key: Key, status: Status, nodes: u64) {
        let window = self.window(key);
        let window = &mut self.entries[window];
        let mut work = u32::try_from(nodes).unwrap_or(u32::MAX).max(1);
        // Slots are never freed, so a position's own entry comes before any free one.
        let own_or_free = window
            .iter()
            .position(|it| it.work == 0 || (it.board, it.hand) == (key.board, key.hand));
        let slot = match own_or_free {
            Some(slot) => {
                work = work.saturating_add(window[slot].work);
                slot
            }
            None => (0..WINDOW).min_by_key(|&slot| window[slot].work).expect("WINDOW is not 0"),
        };
        window[slot] = Entry { board: key.board, hand: key.hand, work, status };
    }

    fn window(&self, key: Key) -> Range<usize> {
        let homes = (self.entries.len() - WINDOW + 1) as u128;
        let home = ((u128::from(key.board) * homes) >> 64) as usize;
        home..home + WINDOW
    }
}
