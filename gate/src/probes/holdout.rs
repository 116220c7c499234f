use std::collections::HashSet;

use yonabe_engine::{Color, Position, Score};
use yonabe_records::{Origin, Provenance, Record};
use yonabe_selfplay::DECIDED_LEAD;
use yonabe_storage::{self as storage, Mistake};

use super::readings::{BandError, Readings, Spread};
use super::summary::{deviation, mean, median, rank_correlation};

/// Where each band of the teacher's absolute score begins.
const BANDS: [u32; 6] = [0, 200, 500, 1000, 2000, 3000];

/// Fewer siblings than this have no spread or order to speak of.
const MIN_SIBLINGS: usize = 5;
/// A figure from fewer families than this is not given.
const MIN_FAMILIES: usize = 10;
/// These give steady figures in a fraction of a second.
const ENOUGH_FAMILIES: usize = 200;
const ENOUGH_POSITIONS: usize = 30_000;

/// A position and the teacher's score for it, which is not a mate.
type Labelled = (Position, f64);

/// Labelled positions that no net was trained on, in bounded memory.
#[derive(Clone, Debug, Default)]
pub struct Holdout {
    decided: Vec<Vec<Labelled>>,
    open: Vec<Vec<Labelled>>,
    positions: Vec<Labelled>,
}

impl Holdout {
    /// Takes what there is still room for from a shard's held-out games. Offer the newest first.
    pub fn add(&mut self, provenance: &Provenance, records: &[Record]) {
        let groups = records.chunk_by(|a, b| (a.game, a.origin) == (b.game, b.origin));
        for group in groups.filter(|group| provenance.is_holdout(group[0].game)) {
            let members = group.iter().filter_map(labelled);
            if let Origin::Sibling { .. } = group[0].origin {
                self.add_family(members.collect());
            } else {
                let room = ENOUGH_POSITIONS - self.positions.len();
                self.positions.extend(members.take(room));
            }
        }
    }

    /// Whether more shards would add nothing that matters.
    pub fn is_full(&self) -> bool {
        self.decided.len() == ENOUGH_FAMILIES && self.positions.len() == ENOUGH_POSITIONS
    }

    /// Compares a static evaluation with the labels.
    pub fn read(&self, evaluate: impl Fn(&Position) -> Score) -> Readings {
        let compare = |labelled: &Vec<Labelled>| -> Opinions {
            let scores = labelled.iter().map(|(at, label)| (f64::from(evaluate(at).get()), *label));
            let (net, teacher) = scores.unzip();
            Opinions { net, teacher }
        };
        let decided: Vec<_> = self.decided.iter().map(compare).collect();
        let open: Vec<_> = self.open.iter().map(compare).collect();
        Readings {
            families: decided.len() + open.len(),
            decided_families: decided.len(),
            decided_spread: spread(&decided),
            rank_agreement: agreement(decided.iter().chain(&open)),
            decided_rank_agreement: agreement(decided.iter()),
            bands: band_errors(&compare(&self.positions)),
        }
    }

    /// The scores themselves, to be drawn, and the worst of them.
    pub(crate) fn compare(&self, evaluate: impl Fn(&Position) -> Score) -> storage::Comparison {
        const DRAWN: usize = 200;
        const WORST: usize = 6;
        let mut all: Vec<_> = self
            .positions
            .iter()
            .map(|(at, label)| (at, *label as i32, evaluate(at).get()))
            .collect();
        let drawn = all.iter().step_by(all.len().div_ceil(DRAWN).max(1));
        let scores = drawn.map(|&(_, teacher, net)| [teacher, net]).collect();

        let chance = |score: i32| (f64::from(score) / 1200.0).tanh();
        let gap = |&(_, teacher, net): &(_, i32, i32)| (chance(teacher) - chance(net)).abs();
        all.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
        // One mistake comes with all its neighbours, which mostly have the same kings.
        let mut seen = HashSet::new();
        all.retain(|(at, ..)| seen.insert(Color::ALL.map(|side| at.king(side))));
        let mistake = |&(at, teacher, net): &(&Position, _, _)| Mistake {
            sfen: at.to_string(),
            teacher,
            net,
        };
        storage::Comparison { scores, worst: all.iter().take(WORST).map(mistake).collect() }
    }

    fn add_family(&mut self, family: Vec<Labelled>) {
        let scores: Vec<_> = family.iter().map(|(_, score)| *score).collect();
        if scores.len() < MIN_SIBLINGS || deviation(&scores) == 0.0 {
            return;
        }
        let is_decided = median(scores).is_some_and(|score| score.abs() >= DECIDED_LEAD.into());
        let families = if is_decided { &mut self.decided } else { &mut self.open };
        if families.len() < ENOUGH_FAMILIES {
            families.push(family);
        }
    }
}

pub(super) fn labelled(record: &Record) -> Option<Labelled> {
    let score = record.label?.score;
    let position = record.position.unpack().ok().filter(|_| !score.is_mate())?;
    Some((position, score.get().into()))
}

/// Two opinions of the same positions.
struct Opinions {
    net: Vec<f64>,
    teacher: Vec<f64>,
}

fn spread(families: &[Opinions]) -> Option<Spread> {
    let net = median(families.iter().map(|family| deviation(&family.net)).collect())?;
    let teacher = median(families.iter().map(|family| deviation(&family.teacher)).collect())?;
    (families.len() >= MIN_FAMILIES).then_some(Spread { net, teacher })
}

fn agreement<'a>(families: impl Iterator<Item = &'a Opinions>) -> Option<f64> {
    let each: Vec<_> = families.map(|one| rank_correlation(&one.net, &one.teacher)).collect();
    mean(&each).filter(|_| each.len() >= MIN_FAMILIES)
}

fn band_errors(positions: &Opinions) -> Vec<BandError> {
    let mut errors = BANDS.map(|_| Vec::new());
    for (net, teacher) in positions.net.iter().zip(&positions.teacher) {
        let band = BANDS.partition_point(|&from| f64::from(from) <= teacher.abs()) - 1;
        errors[band].push((net - teacher).abs());
    }
    let summarise = |(from, errors): (u32, Vec<f64>)| {
        Some(BandError { from, positions: errors.len(), error: mean(&errors)? })
    };
    BANDS.into_iter().zip(errors).filter_map(summarise).collect()
}
