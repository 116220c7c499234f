//! Which net the next training goes on from, so that a bad generation does not spoil later ones.

use yonabe_records::NetId;
use yonabe_storage::{Catalogue, Generation, Purpose, VerdictKind};

/// The last sound weights.
pub struct Base {
    /// `None` in a run from scratch that has no net yet.
    pub net: Option<NetId>,
    /// Whether it is the newest net that was trained, and so the one in the checkpoint.
    pub is_newest: bool,
}

impl Base {
    /// The champion, for a training on everything since its promotion.
    pub fn champion(catalogue: &Catalogue, generation: &Generation) -> anyhow::Result<Self> {
        let newest = catalogue.generations()?.into_iter().rev().find_map(|it| it.candidate);
        let net = generation.champion.net();
        Ok(Self { net, is_newest: net == newest })
    }

    /// The newest candidate, unless it lost. Then the newest since the last promotion that scored
    /// at least half, or else the champion. None that was trained on dropped labels will do.
    pub fn of(catalogue: &Catalogue, generation: &Generation) -> anyhow::Result<Self> {
        let (champion, dropped) = (generation.champion.net(), catalogue.dropped_spans()?);
        let trained =
            catalogue.generations()?.into_iter().rev().filter(|it| it.candidate.is_some());
        for (age, earlier) in trained.enumerate() {
            let (net, is_newest) = (earlier.candidate, age == 0);
            if net == champion {
                return Ok(Self { net, is_newest });
            }
            let is_clean = !dropped.iter().any(|span| span.contains(&earlier.number));
            let least = if is_newest { -1.0 } else { 0.0 };
            let is_kept =
                catalogue.net(net.expect("it has a candidate"))?.is_some_and(|it| it.kept);
            if is_clean && is_kept && lead(catalogue, &earlier)?.is_none_or(|lead| lead >= least) {
                return Ok(Self { net, is_newest });
            }
        }
        Ok(Self { net: champion, is_newest: false })
    }
}

/// How many standard errors a generation's candidate was ahead of the champion that it descends
/// from. A net that is being trained from nothing has none, since it is expected to be behind.
pub(super) fn lead(catalogue: &Catalogue, generation: &Generation) -> anyhow::Result<Option<f64>> {
    let Some((candidate, champion)) = generation.candidate.zip(generation.champion.net()) else {
        return Ok(None);
    };
    if generation.verdict.as_ref().is_some_and(|verdict| verdict.kind == VerdictKind::Vetoed) {
        return Ok(Some(f64::NEG_INFINITY));
    }
    let matches = catalogue.matches(generation.number)?;
    let gate = matches.iter().find(|it| it.pairing.purpose == Purpose::Gate);
    let result = gate.map(|gate| (gate.standing.wins as f64, gate.standing.losses as f64));
    let descends = catalogue.ancestry(candidate)?.iter().any(|net| net.id == champion);
    // Counted in games, since Elo's error bar grows without bound toward a clean sweep.
    Ok(result
        .filter(|_| descends)
        .map(|(wins, losses)| (wins - losses) / (wins + losses).max(1.0).sqrt()))
}

/// How many positions the run has trained `net` on, and whether it began from an outside net.
pub fn experience(catalogue: &Catalogue, net: NetId) -> anyhow::Result<(u64, bool)> {
    let (ancestry, mut positions) = (catalogue.ancestry(net)?, 0);
    for number in ancestry.iter().filter_map(|net| net.generation) {
        positions += catalogue.training(number)?.map_or(0, |training| training.positions);
    }
    Ok((positions, ancestry.iter().any(|net| net.generation.is_none())))
}
