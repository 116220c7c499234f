//! The options that the engine declares, and loading the net that they name.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::{
    Book, DeclarationRule, Evaluator, Level, LoadError, Net, Parameter, Parameters, Scale, Simd,
};

pub(super) const HANDWRITTEN: &str = "handwritten";

/// The search's constants are options only for other people's tuners.
const TUNABLE: &[Parameter] = if cfg!(feature = "tuning") { Parameters::ALL } else { &[] };

/// The options whose change needs new searchers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SearcherOptions {
    pub(super) hash_mib: usize,
    pub(super) threads: usize,
    pub(super) eval_file: String,
    /// 0 keeps the net's own.
    fv_scale: usize,
    simd: Simd,
    pub(super) params: Parameters,
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    searchers: SearcherOptions,
    /// Empty, or the run whose champion plays.
    pub(super) run_dir: String,
    /// 0 for full strength.
    level: usize,
    pub(super) declaration: DeclarationRule,
    pub(super) lines: usize,
    pub(super) overhead_ms: usize,
    pub(super) pruning: bool,
    own_book: bool,
    book_file: String,
}

impl Default for Options {
    fn default() -> Self {
        let (eval_file, simd) = ("shipped".into(), Simd::best());
        let searchers = SearcherOptions {
            hash_mib: 64,
            threads: 1,
            eval_file,
            fv_scale: 0,
            simd,
            params: Parameters::default(),
        };
        let book_file = "shipped".into();
        Self {
            searchers,
            run_dir: String::new(),
            level: 0,
            declaration: DeclarationRule::default(),
            lines: 1,
            overhead_ms: 50,
            pruning: true,
            own_book: true,
            book_file,
        }
    }
}

impl Options {
    fn spins(&mut self) -> [(&'static str, &mut usize, RangeInclusive<usize>); 6] {
        [
            ("USI_Hash", &mut self.searchers.hash_mib, 1..=65_536),
            ("Threads", &mut self.searchers.threads, 1..=256),
            ("MultiPV", &mut self.lines, 1..=600),
            ("Level", &mut self.level, 0..=Level::COUNT.into()),
            ("MoveOverhead", &mut self.overhead_ms, 0..=10_000),
            ("FV_SCALE", &mut self.searchers.fv_scale, 0..=128),
        ]
    }

    /// The `option` lines of the answer to `usi`.
    pub(super) fn declarations() -> Vec<String> {
        let mut defaults = Self::default();
        let spins = defaults.spins().map(|(name, default, range)| {
            format!("{name} type spin default {default} min {} max {}", range.start(), range.end())
        });
        let paths: String = Simd::available().map(|simd| format!(" var {simd}")).collect();
        let rules: String = DeclarationRule::ALL.map(|rule| format!(" var {rule}")).concat();
        let others = [
            "USI_Ponder type check default false".into(),
            format!("EvalFile type filename default {}", defaults.searchers.eval_file),
            "RunDir type string default <empty>".into(),
            format!("EnteringKingRule type combo default {}{rules}", defaults.declaration),
            format!("USI_OwnBook type check default {}", defaults.own_book),
            format!("BookFile type filename default {}", defaults.book_file),
            format!("Pruning type check default {}", defaults.pruning),
            format!("Simd type combo default {}{paths}", defaults.searchers.simd),
        ];
        let tunables = TUNABLE.iter().map(|it| {
            let (default, range) = (it.get(defaults.searchers.params), &it.range);
            format!(
                "{} type spin default {default} min {} max {}",
                it.name,
                range.start(),
                range.end()
            )
        });
        spins
            .into_iter()
            .chain(others)
            .chain(tunables)
            .map(|option| format!("option name {option}"))
            .collect()
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let refusal = |wanted: &str| format!("{name} must be {wanted}, not {value:.40}");
        if let Some((_, spin, range)) =
            self.spins().into_iter().find(|spin| spin.0.eq_ignore_ascii_case(name))
        {
            let number = value.parse().ok().filter(|number| range.contains(number));
            *spin = number
                .ok_or_else(|| refusal(&format!("from {} to {}", range.start(), range.end())))?;
            return Ok(());
        }
        if let Some(parameter) = TUNABLE.iter().find(|it| it.name == name) {
            let number = value.parse().map_err(|_| refusal("a whole number"))?;
            parameter.set(&mut self.searchers.params, number);
            return Ok(());
        }
        match name.to_ascii_lowercase().as_str() {
            // The GUI decides when to ponder, by sending `go ponder`.
            "usi_ponder" => {}
            "evalfile" => self.searchers.eval_file = value.trim_matches('"').into(),
            "rundir" => self.run_dir = value.trim_matches('"').replace("<empty>", ""),
            "enteringkingrule" => {
                let names = DeclarationRule::ALL.map(|rule| rule.to_string());
                let index = names.iter().position(|name| name.eq_ignore_ascii_case(value));
                let index =
                    index.ok_or_else(|| refusal(&format!("one of {}", names.join(", "))))?;
                self.declaration = DeclarationRule::ALL[index];
            }
            "usi_ownbook" => self.own_book = value.parse().map_err(|_| refusal("true or false"))?,
            "bookfile" => self.book_file = value.trim_matches('"').into(),
            "pruning" => self.pruning = value.parse().map_err(|_| refusal("true or false"))?,
            "simd" => self.searchers.simd = value.parse().map_err(|error| format!("{error}"))?,
            _ => return Err(format!("there is no option {name:.40}")),
        }
        Ok(())
    }

    pub(super) fn level(&self) -> Option<Level> {
        Level::new(self.level as u8)
    }

    /// What to make the searchers from. `champion` is the `EvalFile` that `RunDir` has led to.
    pub(super) fn searchers(&self, champion: Option<&str>) -> SearcherOptions {
        let mut wanted = self.searchers.clone();
        if let Some(file) = champion {
            // A run's net has its own scale.
            (wanted.eval_file, wanted.fv_scale) = (file.into(), 0);
        }
        wanted
    }

    /// The book that is to be played from, as [`load_book`] takes it.
    pub(super) fn book_name(&self) -> &str {
        if self.own_book { &self.book_file } else { "no_book" }
    }
}

pub(super) fn load_book(name: &str) -> Result<Book, LoadError> {
    match name {
        "shipped" => Ok(Book::shipped()),
        "no_book" | "" | "<empty>" => Ok(Book::default()),
        path => Book::load(Path::new(path)),
    }
}

impl SearcherOptions {
    pub(super) fn evaluator(&self) -> Result<Evaluator, LoadError> {
        let mut net = match self.eval_file.as_str() {
            HANDWRITTEN => return Ok(Evaluator::Handwritten),
            "shipped" | "" | "<empty>" => Net::shipped(),
            path => Net::load(Path::new(path))?,
        };
        if self.fv_scale != 0 {
            let scale = Scale { times: 1, over: self.fv_scale as u16 };
            net = net.with_scale(scale).expect("it has no zero");
        }
        Ok(net.with_simd(self.simd).into())
    }
}
