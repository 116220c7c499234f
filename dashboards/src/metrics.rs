//! The overview in Prometheus's text format.

use yonabe_storage::{Result, Stage, Subject};

use crate::source::Source;
use crate::views::now::Now;
use crate::views::overview::Overview;

#[derive(Default)]
struct Metrics(String);

impl Metrics {
    /// A metric with a value for each of the values of one `label`.
    fn by(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        values: impl IntoIterator<Item = (String, f64)>,
    ) {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        self.0 += &format!("# HELP yonabe_{name} {help}\n# TYPE yonabe_{name} {kind}\n");
        for (key, value) in values.into_iter().filter(|(_, value)| value.is_finite()) {
            // Labels are our own words and targets' plain names, which need no escaping.
            let labels =
                if label.is_empty() { String::new() } else { format!("{{{label}=\"{key}\"}}") };
            self.0 += &format!("yonabe_{name}{labels} {value}\n");
        }
    }

    fn one(&mut self, name: &str, help: &str, value: impl Into<Option<f64>>) {
        self.by(name, help, "", value.into().map(|value| (String::new(), value)));
    }

    /// The metrics that a run has even before it has begun.
    fn of_problems(now: &Now) -> Self {
        let open = |subject| now.problems.iter().filter(|it| it.problem.subject == subject).count();
        let subjects = Subject::ALL.iter().map(|&it| (it.to_string(), open(it) as f64));
        let mut all = Self::default();
        all.by("problems", "Open problems.", "subject", subjects);
        all
    }
}

pub fn before_the_run(now: &Now) -> String {
    Metrics::of_problems(now).0
}

pub fn render(source: Source) -> Result<String> {
    let view = Overview::load(source)?;
    let mut all = Metrics::of_problems(&view.now);
    let Some(status) = &view.status else { return Ok(all.0) };
    if let Some(night) = &view.now.night {
        all.one(
            "night_generations",
            "The latest night's generations.",
            f64::from(night.generations),
        );
        all.one("night_promotions", "Its promotions.", f64::from(night.promotions));
        all.one("night_elo", "Its gain, by direct games.", night.elo);
        all.one("night_elo_error", "Half that gain's 95% interval.", night.elo_error);
    }
    let rating = view.rating_of(status.run.champion);
    all.one("working", "Whether a daemon is at work.", f64::from(view.now.is_working()));
    all.one("generations_total", "Finished generations.", f64::from(status.generations));
    all.one("promotions_total", "Promoted candidates.", f64::from(status.promotions));
    all.one("champion_elo", "The champion's Elo over generation zero.", rating.map(|it| it.elo));
    all.one("champion_elo_error", "Half its 95% interval.", rating.map(|it| it.elo_error));
    all.one("champion_ladder_elo", "Its Elo on the ladder.", rating.and_then(|it| it.ladder_elo));
    all.one("stalled", "Whether gains have stalled.", f64::from(view.stall.is_some()));
    all.one("labels", "Labelled positions kept.", status.positions as f64);
    all.one("disk_bytes", "The size of the run's directory.", view.disk_bytes as f64);
    let trouble = source.catalogue.last_trouble()?.map(|event| event.time.seconds() as f64);
    all.one("last_trouble_timestamp_seconds", "The time of the last warning or error.", trouble);

    let is_now = |stage: Stage| f64::from(view.now.generation.is_some_and(|(_, now)| now == stage));
    let stages =
        Stage::ALL.iter().filter(|&&it| it != Stage::Done).map(|&it| (it.to_string(), is_now(it)));
    all.by("stage", "The stage of the unfinished generation.", "stage", stages);
    let tasks =
        view.now.cluster.iter().flat_map(|it| [("running", it.running), ("pending", it.pending)]);
    all.by(
        "cluster_tasks",
        "Tasks in Slurm's queue.",
        "state",
        tasks.map(|(key, n)| (key.into(), n as f64)),
    );
    let times = view.stage_times.iter().map(|time| (time.stage.to_string(), time.core_seconds));
    all.by("core_seconds_total", "Time summed over the threads.", "stage", times);
    let failures =
        source.catalogue.deliveries()?.into_iter().map(|it| (it.target, it.failures.into()));
    all.by("publish_failures", "Failures in a row.", "target", failures);
    Ok(all.0)
}
