//! Telling one teacher from another, so that their labels are never mixed unknowingly.

use std::collections::BTreeMap;

use yonabe_engine::{Game, Score};
use yonabe_records::{EvaluatorId, TeacherInfo};
use yonabe_stage::{Cancel, Seed};
use yonabe_usi::{Engine, EngineError, Go};

use crate::{RelabelError, Settings};

/// Quiet positions of different kinds, whose scores are the fingerprint.
const SAMPLES: [&str; 4] = [
    "startpos moves 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b",
    "startpos moves 7g7f 3c3d 6g6f 8c8d 2h6h 5a4b 5i4h 4b3b 4h3h",
    "sfen lnsgkgsnl/7b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w R 2",
    "sfen ln1gkg1nl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b 2S 1",
];

const SEARCH_KEYS: [&str; 3] = ["search_share", "depth", "nodes"];

/// The fingerprint of an engine that does not give the same scores twice.
const UNREPEATABLE: &str = "unrepeatable";

/// Everything about a teacher that decides its labels, and nothing about this machine.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub info: TeacherInfo,
    pub static_labels: bool,
}

impl Identity {
    pub fn built_in(settings: &Settings, evaluator: EvaluatorId) -> Self {
        let name = concat!("yonabe ", env!("CARGO_PKG_VERSION"), " (built in)");
        Self::new(name, settings, false, [("evaluator".into(), evaluator.to_string())].into())
    }

    pub fn of_net(name: &str, settings: &Settings, id: EvaluatorId) -> Self {
        Self::new(
            name,
            settings,
            settings.static_labels,
            [("fingerprint".into(), id.short())].into(),
        )
    }

    /// Examines an engine. With `static_labels` it must have passed the probe for them.
    pub fn of(
        engine: &mut Engine,
        settings: &Settings,
        static_labels: bool,
        cancel: &Cancel,
    ) -> Result<Self, EngineError> {
        let options = engine.options().iter().map(|option| {
            (format!("option.{}", option.name()), without_folders(option.value()).to_string())
        });
        let mut facts: BTreeMap<_, _> = options.collect();
        facts.insert("fingerprint".into(), fingerprint(engine, settings, static_labels, cancel)?);
        Ok(Self::new(engine.name(), settings, static_labels, facts))
    }

    fn new(
        name: &str,
        settings: &Settings,
        static_labels: bool,
        mut facts: BTreeMap<String, String>,
    ) -> Self {
        facts.insert("static_labels".into(), static_labels.to_string());
        let info = TeacherInfo { name: name.into(), settings: facts };
        let mut identity = Self { info, static_labels };
        identity.note_search(settings);
        identity
    }

    /// Records how much, and how deep, it is asked to search.
    pub fn note_search(&mut self, settings: &Settings) {
        let share = if self.static_labels { settings.searched_share() } else { 1.0 };
        let depth = settings.search_depth(self.static_labels);
        let values = [share.to_string(), depth.to_string(), settings.nodes.to_string()];
        self.info.settings.retain(|key, _| !SEARCH_KEYS.contains(&key.as_str()));
        if share > 0.0 {
            self.info.settings.extend(SEARCH_KEYS.map(String::from).into_iter().zip(values));
        }
    }

    /// Whether `other` is the same engine with the same net and options.
    pub fn is(&self, other: &TeacherInfo) -> bool {
        let is_lasting = |(key, _): &(&String, &String)| !SEARCH_KEYS.contains(&key.as_str());
        let [ours, theirs] = [&self.info, other].map(|it| it.settings.iter().filter(is_lasting));
        self.info.name == other.name && ours.eq(theirs)
    }

    /// Checks that a newly started engine is this teacher.
    pub fn recognise(&self, newcomer: &Self) -> Result<(), RelabelError> {
        let (known, new) = (&self.info, &newcomer.info);
        if known.name != new.name {
            return Err(RelabelError::Changed("name".into()));
        }
        let differs = |(key, value): &(&String, &String)| {
            *value != UNREPEATABLE && new.settings.get(*key) != Some(value)
        };
        match known.settings.iter().find(differs) {
            Some((key, _)) => Err(RelabelError::Changed(format!("`{key}`"))),
            None => Ok(()),
        }
    }
}

fn without_folders(value: &str) -> &str {
    value.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default()
}

/// Catches a net that was replaced under the same name, which no option shows.
fn fingerprint(
    engine: &mut Engine,
    settings: &Settings,
    static_labels: bool,
    cancel: &Cancel,
) -> Result<String, EngineError> {
    let games = SAMPLES.map(|text| text.parse::<Game>().expect("the samples are legal"));
    let mut scores = Vec::new();
    if static_labels {
        let positions = games.iter().map(|game| *game.position());
        engine.evaluate(positions, cancel, |block| scores.extend(block))?;
    } else {
        let mut search_all = || -> Result<Vec<_>, EngineError> {
            engine.new_game(cancel)?;
            let search = |game| engine.search(game, &Go::depth(1), settings.timeout(), cancel);
            games.iter().map(search).map(|answer| Ok(answer?.score())).collect()
        };
        scores = search_all()?;
        if scores != search_all()? {
            return Ok(UNREPEATABLE.into());
        }
    }
    let word = |score: Option<Score>| score.map_or(i16::MIN, Score::bits).cast_unsigned();
    let hash = scores.into_iter().fold(Seed(0), |hash, s| hash.derive("score", word(s).into()));
    Ok(format!("{:016x}", hash.0))
}
