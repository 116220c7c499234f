//! One worker, and the unit of work: a shard in, the same shard with labels out.

use yonabe_records::{LabelKind, Origin, Provenance, Record, Shard, TeacherInfo};
use yonabe_stage::{Cancel, Progress, Silent};
use yonabe_usi::Engine;

use crate::calibration::SAMPLE;
use crate::dispute::most_disputed;
use crate::identity::Identity;
use crate::outcome::Outcome;
use crate::outside::{self, OutsideTeacher};
use crate::profile::{Labeller, Profile};
use crate::{Champion, Magnitude, RelabelError, Settings, Summary, net_file, own};

/// In a shard smaller than this, one decided game could account for most of the records.
const FEWEST_RECORDS_TO_JUDGE: u64 = 200;

/// The most that a search of the calibration's sample takes, in an engine that ignores its depth.
const SAMPLE_NODES: u64 = 1_000;

/// One teacher, which keeps one core busy unless its options give it more.
pub struct Teacher {
    pub(crate) profile: Profile,
    /// An outside teacher's process, once it has been needed and for as long as it works.
    engine: Option<Engine>,
}

impl Teacher {
    /// Starts, examines and calibrates the net or engine that `settings` name. If they name none, `champion` teaches.
    pub fn start(
        settings: &Settings,
        champion: &Champion,
        cancel: &Cancel,
    ) -> Result<Self, RelabelError> {
        settings.validate().map_err(RelabelError::Setting)?;
        let Some(spec) = settings.spec() else {
            return Ok(Self::new(Profile::built_in(settings, champion)));
        };
        if let Some((net, name)) = net_file::load(settings, champion)? {
            return Ok(Self::new(Profile {
                identity: Identity::of_net(&name, settings, net.id),
                // The champion has earned its place, whatever the yardstick makes of it.
                magnitude: (net.id != champion.id)
                    .then(|| Magnitude::of(&net.evaluator))
                    .transpose()?,
                labeller: Labeller::Net(net),
                ..Profile::built_in(settings, champion)
            }));
        }
        let (engine, identity) = outside::meet(&spec, settings, cancel)?;
        let nodes = settings.nodes.min(SAMPLE_NODES);
        let profile = Profile {
            settings: Settings { nodes, ..settings.for_glances() },
            identity,
            student: champion.evaluator.clone(),
            labeller: Labeller::Engine(spec),
            has_gpu: engine.is_deep_learning(),
            magnitude: None,
            scale: Magnitude::USUAL,
        };
        let mut teacher = Self { profile, engine: Some(engine) };
        teacher.profile.magnitude = Some(teacher.measure(cancel)?);
        teacher.profile.settings = settings.clone();
        Ok(teacher)
    }

    fn measure(&mut self, cancel: &Cancel) -> Result<Magnitude, RelabelError> {
        // A sibling's label is never moved along the teacher's line.
        let record = |position| Record::unlabelled(position, 0, Origin::Sibling { family: 0 });
        let records: Vec<_> = SAMPLE.iter().filter_map(record).collect();
        let outcomes = self.answer(&records.iter().collect::<Vec<_>>(), &mut 0, &Silent, cancel)?;
        let scored = SAMPLE.iter().zip(outcomes).filter_map(|(position, outcome)| match outcome {
            Outcome::Label(label) => Some((*position, label.score)),
            _ => None,
        });
        let scored: Vec<_> = scored.collect();
        let (dropped, records) = ((SAMPLE.len() - scored.len()) as u64, SAMPLE.len() as u64);
        Magnitude::measure(&scored)?.ok_or(RelabelError::FewLabels { dropped, records })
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
        let (all, mut summary) = (shard.records.iter().collect::<Vec<_>>(), Summary::default());
        let mut outcomes = self.answer(&all, &mut summary.restarts, progress, cancel)?;
        if self.has_static_labels() {
            let Profile { student, settings, .. } = &self.profile;
            let student = &student.without_threats();
            let places = most_disputed(&all, &outcomes, student, settings.searched_share())?;
            let disputed: Vec<_> = places.iter().map(|&place| all[place]).collect();
            let restarts = &mut summary.restarts;
            let searched = self.teach(LabelKind::Search, &disputed, restarts, &Silent, cancel)?;
            places.into_iter().zip(searched).for_each(|(place, outcome)| outcomes[place] = outcome);
        }

        outcomes.iter().for_each(|&outcome| summary.count(outcome));
        let records =
            outcomes.iter().zip(all).filter_map(|(it, record)| it.apply(record)).collect();
        let (dropped, total) = (summary.dropped(), outcomes.len() as u64);
        if total >= FEWEST_RECORDS_TO_JUDGE && dropped > summary.labels() {
            return Err(RelabelError::FewLabels { dropped, records: total });
        }
        let provenance = Provenance { teacher: Some(self.info().clone()), ..shard.provenance };
        Ok((Shard { provenance, games: shard.games.clone(), records }, summary))
    }

    /// The cheapest kind of label that it has, for each record.
    pub(crate) fn answer(
        &mut self,
        records: &[&Record],
        restarts: &mut u64,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Vec<Outcome>, RelabelError> {
        let kind = if self.has_static_labels() { LabelKind::Static } else { LabelKind::Search };
        self.teach(kind, records, restarts, progress, cancel)
    }

    fn teach(
        &mut self,
        kind: LabelKind,
        records: &[&Record],
        restarts: &mut u64,
        progress: &dyn Progress,
        cancel: &Cancel,
    ) -> Result<Vec<Outcome>, RelabelError> {
        let rescaling = self.profile.rescaling();
        let Self { profile: Profile { settings, identity, student, labeller, .. }, engine } = self;
        let how = (&*settings, identity.static_labels);
        let mut outcomes = match (labeller, kind) {
            _ if records.is_empty() => Ok(Vec::new()),
            (Labeller::BuiltIn, _) => own::search(student, how, records, progress, cancel),
            (Labeller::Net(net), LabelKind::Search) => {
                own::search(&net.evaluator, how, records, progress, cancel)
            }
            (Labeller::Net(net), LabelKind::Static) => {
                own::evaluate(&net.evaluator, settings, records, progress, cancel)
            }
            (Labeller::Engine(spec), _) => OutsideTeacher {
                spec,
                engine,
                identity,
                settings,
                progress,
                cancel,
                restarts: Some(restarts),
            }
            .teach(kind, records),
        }?;
        outcomes.iter_mut().for_each(|outcome| outcome.rescale(rescaling));
        Ok(outcomes)
    }
}
