//! One worker, and the unit of work: a shard in, the same shard with labels out.

use yonabe_stage::{Cancel, Progress, Seed};
use yonabe_storage::{LabelKind, Origin, Provenance, Record, Shard, TeacherInfo};
use yonabe_usi::Engine;

use crate::outcome::Outcome;
use crate::outside::{self, Lesson};
use crate::profile::{Profile, Source};
use crate::{Champion, RelabelError, Settings, Summary, own};

/// In a shard smaller than this, one decided game could account for most of the records.
const FEWEST_RECORDS_TO_JUDGE: u64 = 200;

/// One teacher, which keeps one core busy unless its options give it more.
pub struct Teacher {
    pub(crate) profile: Profile,
    /// An outside teacher's process, once it has been needed and for as long as it works.
    engine: Option<Engine>,
}

impl Teacher {
    /// Starts and examines the engine that `settings` name. If they name none, `champion` teaches.
    pub fn start(
        settings: &Settings,
        champion: &Champion,
        cancel: &Cancel,
    ) -> Result<Self, RelabelError> {
        settings.validate().map_err(RelabelError::Setting)?;
        let Some(spec) = settings.spec() else {
            return Ok(Self::new(Profile::built_in(settings, champion)));
        };
        let (engine, identity) = outside::meet(&spec, settings, cancel)?;
        let profile =
            Profile { settings: settings.clone(), identity, source: Source::Outside(spec) };
        Ok(Self { profile, engine: Some(engine) })
    }

    pub(crate) fn new(profile: Profile) -> Self {
        Self { profile, engine: None }
    }

    /// What its shards say of it.
    pub fn info(&self) -> &TeacherInfo {
        &self.profile.identity.info
    }

    /// Whether it labels by static evaluation, which is cheap enough for many neighbours.
    pub fn has_static_labels(&self) -> bool {
        self.profile.identity.static_labels
    }

    /// The same shard with a new label on every record, less the records that got none.
    ///
    /// `progress` advances by one for each record. If the engine is deterministic and does not
    /// fail, the result does not depend on what it labelled before.
    pub fn label(
        &mut self,
        shard: &Shard,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<(Shard, Summary), RelabelError> {
        let kinds = self.plan(shard);
        let planned = || shard.records.iter().zip(kinds.iter().copied());
        let mut summary = Summary::default();
        let mut teach = |kind| {
            let records: Vec<_> = planned().filter(|(_, k)| *k == kind).map(|(r, _)| r).collect();
            self.teach(kind, &records, &mut summary.restarts, progress, cancel).map(Vec::into_iter)
        };
        let (mut evaluated, mut searched) = (teach(LabelKind::Static)?, teach(LabelKind::Search)?);

        let mut records = Vec::with_capacity(kinds.len());
        for (record, kind) in planned() {
            let outcomes = if kind == LabelKind::Static { &mut evaluated } else { &mut searched };
            let outcome = outcomes.next().expect("every record has an outcome");
            summary.count(outcome);
            if let Outcome::Label(label) = outcome {
                records.push(Record { label: Some(label), ..*record });
            }
        }
        let (dropped, total) = (summary.dropped(), kinds.len() as u64);
        if total >= FEWEST_RECORDS_TO_JUDGE && dropped > summary.labels() {
            return Err(RelabelError::FewLabels { dropped, records: total });
        }
        let provenance = Provenance { teacher: Some(self.info().clone()), ..shard.provenance };
        Ok((Shard { provenance, games: shard.games.clone(), records }, summary))
    }

    /// The kind of label that each record is to get.
    fn plan(&self, shard: &Shard) -> Vec<LabelKind> {
        let mut rng = Seed(shard.provenance.seed).derive("search share", 0).rng();
        let share = self.profile.settings.search_share;
        let kind = |record: &Record| {
            let drawn = record.origin == Origin::Played && rng.f64() < share;
            if drawn || !self.has_static_labels() { LabelKind::Search } else { LabelKind::Static }
        };
        shard.records.iter().map(kind).collect()
    }

    fn teach(
        &mut self,
        kind: LabelKind,
        records: &[&Record],
        restarts: &mut u64,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Vec<Outcome>, RelabelError> {
        let Self { profile: Profile { settings, identity, source }, engine } = self;
        match source {
            _ if records.is_empty() => Ok(Vec::new()),
            Source::BuiltIn(evaluator) => {
                own::search(evaluator, settings, records, progress, cancel)
            }
            Source::Outside(spec) => Lesson {
                spec,
                engine,
                identity,
                settings,
                progress,
                cancel,
                restarts: Some(restarts),
            }
            .teach(kind, records),
        }
    }
}
