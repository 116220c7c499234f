//! What a generation learns from, and why, by what has been measured.
//!
//! A teacher's labels are cheap, and take a net as far as the teacher and no farther. The run's own
//! games are dear, and have no such limit. So it learns from the teacher for as long as that leads.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_engine::Shape;

use super::growth::Room;
use crate::config::Config;
use crate::headroom::Headroom;

/// Without static labels, a label costs about as much as a move of self-play.
const NEIGHBOURS_WITH_SEARCH_LABELS: u16 = 6;

/// A net has stalled once so many candidates in a row have failed, and have taken so long in all.
/// The first few are too small to show what even a far stronger teacher has to give.
const PATIENCE: (usize, Duration) = (2, Duration::from_secs(10 * 60));

/// Under a teacher, a net gains threats once a generation has had enough games to teach them.
const GAMES_FOR_THREATS: u32 = 3_000;

/// How many times the nodes a move gets when the games themselves are learnt from.
const SLOW_GAME_FACTOR: u64 = 5;

/// Beside hindsight, labels are only there to keep the net sound away from the games' paths. These
/// make them about half of what it is trained on, and leave the time to self-play.
const NEIGHBOURS_WITH_HINDSIGHT: u16 = 1;
const REUSE_WITH_HINDSIGHT: f64 = 1.0;
const SEARCHED_WITH_HINDSIGHT: f64 = 0.2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Curriculum {
    course: Course,
    /// Each choice that it has made, in a sentence.
    #[serde(default)]
    pub reasons: Vec<String>,
    #[serde(default)]
    pub headroom: Option<Headroom>,
    /// The width that the net is to grow to.
    #[serde(default)]
    pub width: Option<usize>,
    /// Whether it is to be given inputs for threats.
    #[serde(default)]
    pub adds_threats: bool,
    pub selfplay: yonabe_selfplay::Settings,
    pub search_share: f64,
    pub train: yonabe_train_hook::Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Course {
    /// The teacher's labels. Runs of the first release have four names for this.
    #[serde(alias = "labels", alias = "hindsight", alias = "slow_games", alias = "searches")]
    Teacher,
    /// Hindsight from all the champion's games, anchored by its own scores.
    OwnGames,
}

/// An earlier generation whose candidate was judged.
pub struct Attempt {
    pub curriculum: Curriculum,
    pub is_promoted: bool,
    pub games: u32,
    /// What its candidate took to make, on the clock.
    pub time: Duration,
}

/// What the curriculum goes by.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    /// `None` for the hand-written evaluation.
    pub champion: Option<Shape>,
    pub room: Room,
    pub has_teacher: bool,
    pub has_static_labels: bool,
    pub headroom: Option<Headroom>,
    /// The attempts under this teacher, newest first, as far as the last promotion and with that.
    pub history: &'a [Attempt],
}

impl Evidence<'_> {
    /// The reason why the teacher teaches whatever its headroom, if there is one.
    pub fn need_of_teacher(&self, config: &Config) -> Option<&'static str> {
        let teacher = &config.teacher;
        if self.champion.is_none() {
            Some("there is no net yet")
        } else if config.train.hindsight == Some(false) {
            Some("train.hindsight is off")
        } else if teacher.search_share > Some(0.0)
            || teacher.depth.is_some()
            || !teacher.static_labels
        {
            Some("the settings ask for its searches")
        } else {
            None
        }
    }

    /// The course, the width to grow to, and the reason.
    fn choose(&self, config: &Config) -> (Course, Option<usize>, String) {
        let own_games =
            |why: &str| (Course::OwnGames, None, format!("learns from its own games: {why}"));
        let source = if self.has_teacher { "the teacher" } else { "the champion's searches" };
        let teacher =
            |width, why: &str| (Course::Teacher, width, format!("learns from {source}: {why}"));
        if let Some(need) = self.need_of_teacher(config) {
            return teacher(None, need);
        }
        if !self.has_teacher {
            return own_games("no teacher is set");
        }
        let (failures, promotion) =
            self.history.split_at(self.history.iter().take_while(|it| !it.is_promoted).count());
        let was_taught = promotion.first().map(|it| it.curriculum.course == Course::Teacher);
        let lead = match self.headroom {
            Some(headroom) if headroom.is_promising() => headroom.to_string(),
            Some(it) if it.is_positive() && was_taught == Some(true) && failures.is_empty() => {
                "it has just brought a promotion, and still leads".into()
            }
            Some(headroom) => return own_games(&headroom.to_string()),
            None if was_taught == Some(false) => {
                return own_games("they brought the last promotion");
            }
            None => "it has no static evaluation to compare, so its candidates will tell".into(),
        };

        let Some(last) = failures.first().map(|it| &it.curriculum) else {
            return teacher(None, &lead);
        };
        let alike = failures.iter().take_while(|it| it.curriculum.width == last.width);
        let has_stalled = alike.clone().count() >= PATIENCE.0
            && alike.map(|it| it.time).sum::<Duration>() >= PATIENCE.1;
        match self.room.wider.filter(|_| self.headroom.is_some() && last.width.is_none()) {
            _ if last.course == Course::Teacher && !has_stalled => teacher(last.width, &lead),
            Some(wider) if last.course == Course::Teacher => teacher(
                Some(wider.width()),
                &format!("the net has stalled behind it, so it grows to {wider}"),
            ),
            _ => own_games("the teacher's labels have stopped bringing promotions"),
        }
    }
}

impl Curriculum {
    pub fn new(config: &Config, evidence: &Evidence) -> Self {
        let (course, width, reason) = evidence.choose(config);
        let Room { wider, is_outgrown, for_threats } = evidence.room;
        let outgrown = wider.filter(|_| is_outgrown);
        let width = outgrown.map(Shape::width).or(width);
        let has_games = config.train.hindsight != Some(false)
            && evidence.history.first().is_some_and(|last| last.games >= GAMES_FOR_THREATS);
        let adds_threats = for_threats && (course == Course::OwnGames || has_games);
        let growth = [
            outgrown.map(|wider| format!("the net has had the data to grow to {wider}")),
            adds_threats.then(|| "the net gains inputs for threats, which games teach".into()),
        ];

        let (mut selfplay, mut train) = (config.selfplay.clone(), config.train.clone());
        let has_hindsight = train.hindsight.unwrap_or(course == Course::OwnGames);
        // A teacher's static labels leave a net's threats untrained, so its games go along.
        let has_threats = adds_threats || evidence.champion.is_some_and(Shape::has_threats);
        train.hindsight.get_or_insert(has_hindsight || has_threats);
        let has_static_labels = evidence.has_static_labels || course == Course::OwnGames;
        // New threats are learnt soonest from many quick games.
        if course == Course::OwnGames && !adds_threats {
            selfplay.nodes = selfplay.nodes.saturating_mul(SLOW_GAME_FACTOR);
        }
        if has_hindsight {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_HINDSIGHT);
            train.reuse = train.reuse.min(REUSE_WITH_HINDSIGHT);
        }
        if !has_static_labels {
            selfplay.neighbours = selfplay.neighbours.min(NEIGHBOURS_WITH_SEARCH_LABELS);
            if has_hindsight {
                selfplay.sampled_share = selfplay.sampled_share.min(SEARCHED_WITH_HINDSIGHT);
            }
        }

        let (set, dear) = (&config.selfplay, "since each label takes a search");
        let for_games = "to leave the time to the games";
        let changes = [
            (
                "selfplay.nodes",
                set.nodes as f64,
                selfplay.nodes as f64,
                "since the games themselves teach",
            ),
            (
                "selfplay.neighbours",
                set.neighbours.into(),
                selfplay.neighbours.into(),
                if has_hindsight { for_games } else { dear },
            ),
            ("selfplay.sampled_share", set.sampled_share, selfplay.sampled_share, dear),
            (
                "train.reuse",
                config.train.reuse,
                train.reuse,
                "so that labels do not drown the games",
            ),
        ];
        let changes = changes.into_iter().filter(|(_, set, used, _)| set != used);
        let changes =
            changes.map(|(key, set, used, why)| format!("{key} is {used}, not {set}, {why}"));
        let reasons =
            [reason].into_iter().chain(growth.into_iter().flatten()).chain(changes).collect();
        let search_share =
            if has_static_labels { config.teacher.search_share.unwrap_or(0.0) } else { 1.0 };
        let headroom = evidence.headroom;
        Self { course, reasons, headroom, width, adds_threats, selfplay, search_share, train }
    }

    /// Whether its positions get the champion's own scores, and not the teacher's.
    pub fn is_of_own_games(&self) -> bool {
        self.course == Course::OwnGames
    }

    /// Whether a game takes as long to learn from under `other`.
    pub fn costs_as_much_as(&self, other: &Self) -> bool {
        *self == Self { reasons: self.reasons.clone(), headroom: self.headroom, ..other.clone() }
    }
}

#[cfg(test)]
mod tests {
    use yonabe_records::EvaluatorId;

    use super::*;

    fn evidence(lead: Option<f64>) -> Evidence<'static> {
        let headroom =
            |elo| Headroom { champion: EvaluatorId::Handwritten, elo, error: 30.0, games: 500 };
        Evidence {
            champion: Some(Shape::KP256),
            has_teacher: true,
            has_static_labels: lead.is_some(),
            headroom: lead.map(headroom),
            ..Evidence::default()
        }
    }

    /// For promotions (`+`), short failures (`-`) and long ones (`=`), whether each generation learns
    /// from the teacher (`t`), from that with a wider net (`T`), or from its own games (`g`).
    fn courses(config: &Config, evidence: Evidence, fates: &str) -> String {
        let (mut history, mut letters) = (Vec::new(), String::new());
        for fate in fates.chars() {
            let curriculum = Curriculum::new(config, &Evidence { history: &history, ..evidence });
            letters.push(match (curriculum.course, curriculum.width) {
                (Course::Teacher, None) => 't',
                (Course::Teacher, Some(_)) => 'T',
                (Course::OwnGames, _) => 'g',
            });
            let time = if fate == '-' { PATIENCE.1 / 4 } else { PATIENCE.1 };
            history.insert(0, Attempt { curriculum, is_promoted: fate == '+', games: 100, time });
        }
        letters
    }

    #[test]
    fn only_a_teacher_that_leads_teaches() {
        let course = |evidence| courses(&Config::default(), evidence, "-+-");
        assert_eq!(
            [200.0, 10.0, -200.0].map(|lead| course(evidence(Some(lead)))),
            ["ttt", "ggg", "ggg"]
        );
        assert_eq!(course(Evidence { has_teacher: false, ..evidence(None) }), "ggg");
        assert_eq!(course(Evidence { champion: None, ..evidence(Some(-200.0)) }), "ttt");
    }

    #[test]
    fn a_net_that_stalls_behind_its_teacher_grows_if_it_may_and_then_turns_to_its_games() {
        let (config, behind) = (&Config::default(), evidence(Some(200.0)));
        assert_eq!(courses(config, behind, "---+-----=+-"), "ttttttttgggt");
        let room = Room { wider: Shape::KP256.with_width(384), ..Room::default() };
        assert_eq!(courses(config, Evidence { room, ..behind }, "===+====="), "ttTTttTTg");
        assert_eq!(courses(config, Evidence { room, ..evidence(None) }, "==+="), "ttgg");
    }

    #[test]
    fn threats_come_with_the_first_games_and_are_kept_in_step_under_a_teacher() {
        let (config, room) = (&Config::default(), Room { for_threats: true, ..Room::default() });
        let [behind, level] = [200.0, 0.0]
            .map(|it| Curriculum::new(config, &Evidence { room, ..evidence(Some(it)) }));
        assert!(!behind.adds_threats && level.adds_threats);
        assert_eq!(level.selfplay.nodes, config.selfplay.nodes);

        let champion = Some(Shape::KP256.with_threats(true));
        let taught = Curriculum::new(config, &Evidence { champion, ..evidence(Some(200.0)) });
        assert_eq!((taught.course, taught.train.hindsight), (Course::Teacher, Some(true)));
        assert_eq!((&taught.selfplay, taught.train.reuse), (&config.selfplay, config.train.reuse));
    }

    fn after_promotion(config: &Config, evidence: Evidence, games: u32) -> Curriculum {
        let curriculum = Curriculum::new(config, &self::evidence(Some(200.0)));
        let history = &[Attempt { curriculum, is_promoted: true, games, time: Duration::ZERO }];
        Curriculum::new(config, &Evidence { history, ..evidence })
    }

    #[test]
    fn a_teacher_that_has_brought_a_promotion_goes_on_only_while_it_leads() {
        let course = |lead| after_promotion(&Config::default(), evidence(Some(lead)), 100).course;
        assert_eq!([35.0, 25.0].map(course), [Course::Teacher, Course::OwnGames]);
    }

    #[test]
    fn threats_come_under_a_teacher_too_once_there_are_the_games() {
        let (mut config, room) = (Config::default(), Room { for_threats: true, ..Room::default() });
        let behind = Evidence { room, ..evidence(Some(200.0)) };
        let [few, many] = [1_000, 4_000].map(|games| after_promotion(&config, behind, games));
        assert_eq!((few.adds_threats, few.train.hindsight), (false, Some(false)));
        assert_eq!((many.adds_threats, many.train.hindsight), (true, Some(true)));
        assert_eq!((many.course, &many.selfplay), (Course::Teacher, &config.selfplay));
        config.train.hindsight = Some(false);
        assert!(!after_promotion(&config, behind, 4_000).adds_threats);
    }

    #[test]
    fn a_narrow_net_with_enough_data_grows_without_stalling() {
        let room =
            Room { wider: Shape::KP256.with_width(128), is_outgrown: true, for_threats: false };
        assert_eq!(
            courses(&Config::default(), Evidence { room, ..evidence(Some(200.0)) }, "+"),
            "T"
        );
    }

    #[test]
    fn a_run_with_no_teacher_does_not_claim_one() {
        let first = Curriculum::new(&Config::default(), &Evidence::default());
        assert_eq!(first.reasons[0], "learns from the champion's searches: there is no net yet");
    }

    #[test]
    fn what_the_user_has_asked_for_holds_and_every_change_is_explained() {
        let mut config = Config::default();
        let reasons = Curriculum::new(&config, &evidence(Some(0.0))).reasons.join("\n");
        assert!(
            reasons.contains("about level") && reasons.contains("selfplay.nodes is 2000, not 400")
        );
        assert_eq!(Curriculum::new(&config, &evidence(Some(200.0))).reasons.len(), 1);
        config.teacher.search_share = Some(0.25);
        assert_eq!(courses(&config, evidence(Some(0.0)), "==="), "ttt");
    }
}
