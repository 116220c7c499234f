//! The transposition table, shared between threads without locks.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use super::memory::large_table;
use super::value::{Depth, Value, rebase};
use crate::Move;

/// What a score says about the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The value is at most this.
    Upper = 1,
    /// The value is at least this.
    Lower = 2,
    /// The value is this.
    Exact = 3,
}

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// Not to be trusted: two positions may share a key.
    pub(super) mv: Option<Move>,
    pub(super) bound: Bound,
    pub(super) value: Value,
    pub(super) eval: Value,
    pub(super) depth: Depth,
    /// Whether the position has been on a principal variation.
    pub(super) tt_pv: bool,
}

impl Entry {
    /// Whether the true value is known to be at least `self.value`.
    pub(super) fn is_lower_bound(&self) -> bool {
        self.bound != Bound::Upper
    }

    /// Whether the true value is known to lie on the same side of `threshold` as `self.value`.
    pub(super) fn settles(&self, threshold: Value) -> bool {
        let needed = if self.value >= threshold { Bound::Lower } else { Bound::Upper };
        self.bound as u8 & needed as u8 != 0
    }
}

/// An entry in 64 bits: move 16, value 16, eval 16, depth 8, bound 2, was_pv 1, age 5.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    const AGES: u8 = 32;

    /// Mates are stored as counted from the entry's own position, `ply` below the root.
    #[inline]
    fn new(entry: Entry, ply: usize, age: u8) -> Self {
        let flags = entry.bound as u8 | u8::from(entry.tt_pv) << 2 | age << 3;
        Self(
            u64::from(entry.mv.map_or(0, Move::bits))
                | u64::from(rebase(entry.value, ply as i32) as u16) << 16
                | u64::from(entry.eval as u16) << 32
                | u64::from(entry.depth as u8) << 48
                | u64::from(flags) << 56,
        )
    }

    #[inline]
    fn unpack(self, ply: usize) -> Entry {
        Entry {
            mv: Move::from_bits(self.0 as u16),
            value: rebase(((self.0 >> 16) as i16).into(), -(ply as i32)),
            eval: ((self.0 >> 32) as i16).into(),
            depth: self.depth(),
            bound: match self.0 >> 56 & 3 {
                2 => Bound::Lower,
                3 => Bound::Exact,
                _ => Bound::Upper,
            },
            tt_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline]
    fn depth(self) -> Depth {
        ((self.0 >> 48) as u8).into()
    }

    /// How many searches ago the entry was written.
    #[inline]
    fn relative_age(self, age: u8) -> Depth {
        (age.wrapping_sub((self.0 >> 59) as u8) % Self::AGES).into()
    }
}

/// The key is stored XORed with the data, so an entry torn by two writers matches no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    #[inline]
    fn load(&self) -> (u64, Packed) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, Packed(data))
    }

    #[inline]
    fn store(&self, key: u64, Packed(data): Packed) {
        self.check.store(key ^ data, Relaxed);
        self.data.store(data, Relaxed);
    }
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(super) struct Table {
    buckets: Box<[Bucket]>,
    age: AtomicU8,
}

impl Table {
    pub(super) fn new(mib: usize) -> Self {
        let count = mib.clamp(1, 1 << 17).saturating_mul((1 << 20) / size_of::<Bucket>());
        Self { buckets: large_table(count, Bucket::default), age: AtomicU8::new(0) }
    }

    pub(super) fn clear(&self) {
        self.buckets.iter().flat_map(|bucket| &bucket.0).for_each(|slot| slot.store(0, Packed(0)));
        self.age.store(0, Relaxed);
    }

    /// Makes everything stored so far a little easier to replace.
    pub(super) fn new_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % Packed::AGES, Relaxed);
    }

    /// Roughly how many slots in a thousand the current search has filled.
    pub(super) fn permille_full(&self) -> usize {
        let age = self.age.load(Relaxed);
        let sample = self.buckets[..250].iter().flat_map(|bucket| &bucket.0).map(Slot::load);
        sample.filter(|&(key, packed)| key != 0 && packed.relative_age(age) == 0).count()
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[(((key >> 32) * self.buckets.len() as u64) >> 32) as usize]
    }

    /// Starts loading the cache line for `key`.
    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        let _line = std::ptr::from_ref(self.bucket(key));
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 CPU has SSE, and a prefetch has no effect but on timing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_line.cast());
        }
    }

    #[inline]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut slots = self.bucket(key).0.iter().map(Slot::load);
        slots.find(|&(found, _)| found == key).map(|(_, packed)| packed.unpack(ply))
    }

    /// Replaces the position's own entry unless that is much deeper, or else the least useful.
    #[inline]
    pub(super) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let (age, slots) = (self.age.load(Relaxed), &self.bucket(key).0);
        let (mut victim, mut least) = (&slots[0], Depth::MAX);
        for slot in slots {
            let (found, old) = slot.load();
            if found == key {
                let deeper = old.depth() >= entry.depth + 4 + 2 * Depth::from(entry.tt_pv);
                if deeper && entry.bound != Bound::Exact && old.relative_age(age) == 0 {
                    return;
                }
                entry.mv = entry.mv.or(old.unpack(ply).mv);
                victim = slot;
                break;
            }
            let worth =
                if found == 0 { Depth::MIN } else { old.depth() - 4 * old.relative_age(age) };
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        victim.store(key, Packed::new(entry, ply, age));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::value::mate_at;

    fn entry(value: Value, depth: Depth) -> Entry {
        let mv = "P*5e".parse().ok();
        Entry { mv, bound: Bound::Lower, value, eval: -300, depth, tt_pv: true }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let table = Table::new(1);
        table.store(7, 4, entry(-mate_at(10), 9));
        assert_eq!(table.probe(7, 2), Some(entry(-mate_at(8), 9)));
    }

    #[test]
    fn the_shallowest_entry_gives_way() {
        let table = Table::new(1);
        for (key, depth) in (1..).zip([9, 2, 7, 8, 5]) {
            table.store(key, 0, entry(0, depth));
        }
        let kept: Vec<_> = (1..=5).map(|key| table.probe(key, 0).map(|e| e.depth)).collect();
        assert_eq!(kept, [Some(9), None, Some(7), Some(8), Some(5)]);
    }
}
