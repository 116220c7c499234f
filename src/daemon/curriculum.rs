//! What a generation learns from: the user's settings, fitted to the teacher and to the run so far.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_gate::Saturation;

use crate::config::Config;

/// Without static labels, a label costs about as much as a move of self-play.
const NEIGHBOURS_WITH_SEARCH_LABELS: u16 = 6;

/// The share of decided positions moves by a step a generation, and no farther than this from the
/// setting.
const SHARE_STEP: f64 = 0.05;
const SHARE_LEEWAY: f64 = 0.15;

/// The run leaves slow games, or searches, once this many candidates in a row are not promoted.
const PATIENCE: usize = 3;

/// The run stays on labels until its rejected candidates have taken this long in all. Its first few
/// are too small to show what even a far stronger teacher has to give.
const LABELS_PATIENCE: Duration = Duration::from_secs(10 * 60);

/// How many times the nodes a move gets once quick games have no more to teach.
const SLOW_GAME_FACTOR: u64 = 5;

/// The share of played positions that are searched in the last course.
const SEARCH_SHARE: f64 = 0.25;

/// Beside hindsight, labels are only there to keep the net sound away from the games' paths. These
/// make them about half of what it is trained on, and leave the time to self-play.
const NEIGHBOURS_WITH_HINDSIGHT: u16 = 1;
const REUSE_WITH_HINDSIGHT: f64 = 1.0;
const SEARCHED_WITH_HINDSIGHT: f64 = 0.2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Curriculum {
    course: Course,
    pub selfplay: yonabe_selfplay::Settings,
    pub search_share: f64,
    pub train: yonabe_train_hook::Settings,
}

/// Where a run looks for its next gain, as far as the user's settings leave that open.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Course {
    /// The teacher's cheapest labels, which soon make a net its equal.
    Labels,
    /// The net's own games as well, which can take it farther.
    Hindsight,
    /// The same, from games that are better played.
    SlowGames,
    /// Those, and the teacher's searches.
    Searches,
}

/// An earlier generation whose candidate was judged.
pub struct Attempt {
    pub curriculum: Curriculum,
    /// Whether it failed to beat a net. Losing to the hand-written evaluation does not count, since
    /// that only shows too little data.
    pub has_failed: bool,
    pub saturation: Option<Saturation>,
    /// What its candidate took to make, on the clock.
    pub time: Duration,
}

impl Attempt {
    /// Whether it belongs to a row of failures in the course of `last`.
    pub fn has_failed_like(&self, last: &Self) -> bool {
        self.has_failed && self.curriculum.course == last.curriculum.course
    }
}

impl Curriculum {
    /// `history` come newest first, and may stop after the first that ends a row of failures.
    pub fn new(config: &Config, has_static_labels: bool, history: &[Attempt]) -> Self {
        let (mut selfplay, mut train) = (config.selfplay.clone(), config.train.clone());
        train.decided_share = decided_share(train.decided_share, history.first());
        let course = Course::after(history);
        let has_hindsight = *train.hindsight.get_or_insert(course != Course::Labels);
        if has_hindsight {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_HINDSIGHT);
            train.reuse = train.reuse.min(REUSE_WITH_HINDSIGHT);
            if matches!(course, Course::SlowGames | Course::Searches) {
                selfplay.nodes = selfplay.nodes.saturating_mul(SLOW_GAME_FACTOR);
            }
        }
        if !has_static_labels {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_SEARCH_LABELS);
            if has_hindsight {
                selfplay.sampled_share = selfplay.sampled_share.min(SEARCHED_WITH_HINDSIGHT);
            }
            return Self { course, selfplay, search_share: 1.0, train };
        }
        let usual = if course == Course::Searches { SEARCH_SHARE } else { 0.0 };
        Self { course, selfplay, search_share: config.teacher.search_share.unwrap_or(usual), train }
    }

    /// Whether a game takes as long to learn from under `other`.
    pub fn costs_as_much_as(&self, other: &Self) -> bool {
        let mut other = other.clone();
        (other.course, other.train.decided_share) = (self.course, self.train.decided_share);
        *self == other
    }
}

/// More when the last candidate was going flat, and less when it had room to spare.
fn decided_share(set: f64, last: Option<&Attempt>) -> f64 {
    let Some(last) = last else { return set };
    let step = match last.saturation {
        Some(it) if it.spread < 0.8 || it.decided_agreement < it.agreement - 0.1 => SHARE_STEP,
        Some(it) if it.spread > 0.9 && it.decided_agreement > 0.85 => -SHARE_STEP,
        _ => 0.0,
    };
    let share = (100.0 * (last.curriculum.train.decided_share + step)).round() / 100.0;
    share.clamp((set - SHARE_LEEWAY).max(0.0), (set + SHARE_LEEWAY).min(1.0))
}

impl Course {
    /// Each is kept until it stops paying. After the last comes the first, on a larger scale.
    fn after(history: &[Attempt]) -> Self {
        let Some(last) = history.first() else { return Self::Labels };
        let failures = history.iter().take_while(|it| it.has_failed_like(last));
        let time: Duration = failures.clone().map(|it| it.time).sum();
        match (last.curriculum.course, failures.count()) {
            (Self::Labels, _) if time >= LABELS_PATIENCE => Self::Hindsight,
            (Self::Hindsight, 1..) => Self::SlowGames,
            (Self::SlowGames, PATIENCE..) => Self::Searches,
            (Self::Searches, PATIENCE..) => Self::Labels,
            (course, _) => course,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    /// The curriculum of each generation of a run whose candidates fare like this.
    fn curricula(config: &Config, fates: &[(bool, f64, Duration)]) -> Vec<Curriculum> {
        let mut history = Vec::new();
        for &(has_failed, spread, time) in fates {
            let saturation = Some(Saturation { spread, decided_agreement: 0.9, agreement: 0.9 });
            let curriculum = Curriculum::new(config, true, &history);
            history.insert(0, Attempt { curriculum, has_failed, saturation, time });
        }
        history.into_iter().rev().map(|attempt| attempt.curriculum).collect()
    }

    /// For promotions (`+`), short failures (`-`) and long ones (`=`), whether each generation
    /// has labels alone (`l`), hindsight (`h`), searches (`s`) or both (`b`). Capitals stand for
    /// slow games.
    fn courses(config: &Config, fates: &str) -> String {
        let fate =
            |c| (c != '+', 1.0, if c == '-' { LABELS_PATIENCE / 4 } else { LABELS_PATIENCE });
        let letter = |curriculum: &Curriculum| match (
            curriculum.train.hindsight == Some(true),
            curriculum.search_share > 0.0,
        ) {
            (false, false) => 'l',
            (true, false) => 'h',
            (false, true) => 's',
            (true, true) => 'b',
        };
        let cased =
            |curriculum: &Curriculum| match curriculum.selfplay.nodes > config.selfplay.nodes {
                true => letter(curriculum).to_ascii_uppercase(),
                false => letter(curriculum),
            };
        curricula(config, &fates.chars().map(fate).collect::<Vec<_>>()).iter().map(cased).collect()
    }

    #[test]
    fn the_decided_share_follows_the_probes_within_its_leeway() {
        let spreads = [0.5, 0.5, 0.5, 0.5, 0.85, 1.0, 1.0, 1.0];
        let fates = spreads.map(|it| (false, it, MINUTE));
        let curricula = curricula(&Config::default(), &fates);
        let shares: Vec<_> =
            curricula.iter().map(|curriculum| curriculum.train.decided_share).collect();
        assert_eq!(shares, [0.5, 0.55, 0.6, 0.65, 0.65, 0.65, 0.6, 0.55]);
    }

    #[test]
    fn a_course_is_kept_until_it_stops_paying() {
        let config = Config::default();
        assert_eq!(courses(&config, "---+----+--+-------"), "llllllllhhHHHHHBBBl");
        assert_eq!(courses(&config, "++==+===="), "lllhHHHHB");
    }

    #[test]
    fn what_the_user_has_set_holds_in_every_course() {
        let mut config = Config::default();
        config.train.hindsight = Some(false);
        assert_eq!(courses(&config, "=-------"), "lllllsss");
        (config.train.hindsight, config.teacher.search_share) = (Some(true), Some(0.0));
        assert_eq!(courses(&config, "=-------"), "hhHHHHHH");
    }
}
