use serde::Serialize;
use yonabe_storage::{Comparison, Probe};

use super::{Lessons, Readings, Spread};

/// A net is flat below this share of the teacher's spread. Sound nets are several times above it.
const FLAT_SHARE: f64 = 0.1;
/// A rank agreement below the first is no order at all, and one above the second is a real one.
const NO_ORDER: f64 = 0.05;
const REAL_ORDER: f64 = 0.3;
/// Rounding costs a sound net a few tens at most; this much means that the export is broken.
const BROKEN_EXPORT: f64 = 300.0;

/// The names of some rows. Catalogues store them, so they stay.
const SPREAD: &str = "decided sibling spread";
const TEACHERS_SPREAD: &str = "teacher's decided sibling spread";
const AGREEMENT: &str = "sibling rank agreement";
const DECIDED_AGREEMENT: &str = "decided sibling rank agreement";

/// Every probe of a candidate, beside its champion's readings on the same positions.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Probes {
    /// The candidate's readings.
    pub candidate: Readings,
    /// The champion's.
    pub champion: Readings,
    /// The mean absolute difference between the float and quantized nets, if the trainer gave it.
    pub quantization_error: Option<f64>,
    /// The candidate's scores beside the teacher's.
    pub comparison: Comparison,
    /// How it does on reviewed blunders, if there are any.
    pub lessons: Option<Lessons>,
}

impl Probes {
    /// The collapse that vetoes the candidate, in words, if there is one.
    ///
    /// Being inaccurate is not a collapse, and neither is a defect that the champion shares: an
    /// early net can be far from its teacher and still be the better player.
    pub fn collapse(&self) -> Option<String> {
        self.flatness().or_else(|| self.disorder()).or_else(|| self.broken_export())
    }

    /// Says so if the holdout was too small to show a collapse.
    pub fn shortfall(&self) -> Option<String> {
        let Readings { families, decided_families, decided_spread, .. } = &self.candidate;
        decided_spread.is_none().then(|| {
            format!(
                "too few held-out families to probe for saturation \
                 ({decided_families} decided, {families} in all)"
            )
        })
    }

    /// The figures as the catalogue keeps them.
    pub fn rows(&self) -> Vec<Probe> {
        let figure =
            |name: &str, value| Probe { name: name.into(), value, limit: None, passed: true };
        let guard = |name, value, limit, veto: Option<String>| Probe {
            limit,
            passed: veto.is_none(),
            ..figure(name, value)
        };
        let ours = &self.candidate;
        let mut rows = vec![figure("decided sibling families", ours.decided_families as f64)];
        if let Some(Spread { net, teacher }) = ours.decided_spread {
            rows.push(guard(SPREAD, net, self.least_spread(), self.flatness()));
            rows.push(figure(TEACHERS_SPREAD, teacher));
        }
        rows.extend(
            ours.rank_agreement
                .map(|value| guard(AGREEMENT, value, self.least_agreement(), self.disorder())),
        );
        rows.extend(ours.decided_rank_agreement.map(|value| figure(DECIDED_AGREEMENT, value)));
        for band in &ours.bands {
            rows.push(figure(&format!("error from ±{}", band.from), band.error));
        }
        rows.extend(self.quantization_error.map(|value| {
            guard("quantization error", value, Some(BROKEN_EXPORT), self.broken_export())
        }));
        rows.extend(self.lessons.iter().flat_map(|lessons| {
            [
                figure("error at reviewed blunders", lessons.error),
                figure("champion's error at reviewed blunders", lessons.champions_error),
                figure("reviewed blunders tried", lessons.blunders as f64),
                figure("reviewed blunders repeated", lessons.repeated as f64),
            ]
        }));
        rows
    }

    fn least_spread(&self) -> Option<f64> {
        let champion = self.champion.decided_spread?;
        Some((FLAT_SHARE * champion.teacher).min(champion.net / 2.0))
    }

    fn least_agreement(&self) -> Option<f64> {
        (self.champion.rank_agreement? > REAL_ORDER).then_some(NO_ORDER)
    }

    fn flatness(&self) -> Option<String> {
        let Spread { net, teacher } = self.candidate.decided_spread?;
        let champion = self.champion.decided_spread?.net;
        (net < self.least_spread()?).then(|| {
            format!(
                "it is flat in decided positions: sibling moves spread by {net:.0}, against \
                 {teacher:.0} for the teacher and {champion:.0} for the champion"
            )
        })
    }

    fn disorder(&self) -> Option<String> {
        let (net, champion) = (self.candidate.rank_agreement?, self.champion.rank_agreement?);
        (net < self.least_agreement()?).then(|| {
            format!(
                "it has lost the order of sibling moves: its rank agreement with the teacher is \
                 {net:.2}, against {champion:.2} for the champion"
            )
        })
    }

    fn broken_export(&self) -> Option<String> {
        let error = self.quantization_error.filter(|e| e.is_nan() || *e > BROKEN_EXPORT)?;
        Some(format!("quantizing moved its scores by {error:.0} on average"))
    }
}
