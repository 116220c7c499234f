//! Handles the commands of a GUI.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Duration;

use super::champion::{Champion, FindChampion};
use super::command::Command;
use super::go::{Go, Task};
use super::options::{Options, SearcherOptions, load_book};
use super::output::Output;
use super::thinking::{self, Signals, Thinking, usi_score};
use crate::{Book, BookMove, Evaluator, Game, Level, Limits, LoadError, Report, Searcher};

pub(super) struct Session {
    output: Output,
    options: Options,
    champion: Champion,
    /// What `searchers` were made from.
    loaded: Option<(SearcherOptions, Evaluator)>,
    /// The book, with the name that it was loaded by.
    book: (String, Book),
    /// Empty while `thinking` has them.
    searchers: Vec<Searcher>,
    thinking: Option<Thinking>,
    /// The last `go`, which a `ponderhit` may add to.
    go: Go,
    /// `None` after a refused `position`, so that nothing is answered for the one before it.
    game: Option<Game>,
}

impl Session {
    pub(super) fn new(output: Output, find_champion: FindChampion) -> Self {
        Self {
            output,
            options: Options::default(),
            champion: Champion::new(find_champion),
            loaded: None,
            book: Default::default(),
            searchers: Vec::new(),
            thinking: None,
            go: Go::default(),
            game: Some(Game::default()),
        }
    }

    pub(super) fn handle(&mut self, line: &str) -> Result<ControlFlow<()>, LoadError> {
        let command = Command::parse(line).unwrap_or_else(|error| {
            self.output.error(error);
            Command::Nothing
        });
        match command {
            Command::Nothing => {}
            Command::Usi => self.identify(),
            Command::IsReady => {
                self.load()?;
                self.book()?;
                self.output.line("readyok");
            }
            Command::SetOption { name, value } => {
                self.options.set(name, value).unwrap_or_else(|error| self.output.error(error));
            }
            Command::NewGame => {
                self.await_answer();
                self.champion.forget();
                self.load()?;
                self.searchers.iter_mut().for_each(Searcher::clear);
            }
            Command::Position(text) => {
                self.game = text.parse().inspect_err(|error| self.output.error(error)).ok();
            }
            Command::Go(text) => self.go(Go::default(), text)?,
            Command::Evaluate => {
                self.await_answer();
                let evaluator = self.load()?;
                if let Some(game) = self.game() {
                    self.output
                        .line(format_args!("eval = {}", evaluator.evaluate(game.position())));
                }
            }
            Command::PonderHit("") => self.thinking.iter().for_each(Thinking::ponder_hit),
            // The clocks come only now. The search starts again, and finds its work in the table.
            Command::PonderHit(text) => {
                if self.thinking.as_ref().is_some_and(Thinking::abandon) {
                    let mut go = self.go.clone();
                    go.ponder = false;
                    self.go(go, text)?;
                }
            }
            Command::Stop | Command::Quit => {
                self.thinking.iter().for_each(Thinking::stop);
                self.await_answer();
                if command == Command::Quit {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub(super) fn forget_position(&mut self) {
        self.game = None;
    }

    /// Lets the search in progress give its answer.
    pub(super) fn await_answer(&mut self) {
        if let Some(thinking) = self.thinking.take() {
            self.searchers = thinking.finish();
        }
    }

    fn identify(&self) {
        self.output.line(concat!("id name yonabe ", env!("CARGO_PKG_VERSION")));
        self.output.line("id author the yonabe contributors");
        Options::declarations().into_iter().for_each(|line| self.output.line(line));
        self.output.line("usiok");
    }

    /// Makes new searchers if the options or the champion have changed.
    fn load(&mut self) -> Result<Evaluator, LoadError> {
        let wanted = self.options.searchers(self.champion.of(&self.options.run_dir)?);
        if let Some((_, evaluator)) = self.loaded.as_ref().filter(|(loaded, _)| *loaded == wanted) {
            return Ok(evaluator.clone());
        }
        self.await_answer();
        if !self.options.run_dir.is_empty() {
            self.output.line(format_args!("info string playing {}", wanted.eval_file));
        }
        let evaluator = wanted.evaluator()?;
        self.searchers.clear();
        let mut main = Searcher::new(evaluator.clone(), wanted.hash_mib);
        main.set_parameters(wanted.params);
        self.searchers.extend((1..wanted.threads).map(|_| main.helper()));
        self.searchers.insert(0, main);
        self.loaded = Some((wanted, evaluator.clone()));
        Ok(evaluator)
    }

    fn book(&mut self) -> Result<&Book, LoadError> {
        let name = self.options.book_name();
        if self.book.0 != name {
            self.book = (name.into(), load_book(name)?);
        }
        Ok(&self.book.1)
    }

    fn game(&self) -> Option<&Game> {
        if self.game.is_none() {
            self.output.error("there is no position, because the last one was refused");
        }
        self.game.as_ref()
    }

    /// Starts what `go` asks for, with what `text` adds to it.
    fn go(&mut self, mut go: Go, text: &str) -> Result<(), LoadError> {
        self.await_answer();
        go.read(text).into_iter().for_each(|warning| self.output.error(warning));
        self.go = go;
        match self.go.task {
            Task::Search => self.search()?,
            Task::Mate => self.solve(),
            Task::Perft(depth) => self.perft(depth),
        }
        Ok(())
    }

    fn search(&mut self) -> Result<(), LoadError> {
        let signals = Signals::new(self.output.clone(), self.go.ponder, self.go.is_infinite());
        self.load()?;
        let Some(game) = self.game().cloned() else {
            self.think(signals, |_, _| "bestmove resign".into());
            return Ok(());
        };
        let Options { lines, overhead_ms, pruning, declaration, .. } = self.options;
        let (position, seed) = (game.position(), RandomState::new().hash_one(0));
        let overhead = Duration::from_millis(overhead_ms as u64);
        let asked = self.go.limits(position.side_to_move(), overhead);
        let mut limits = Limits { extra_lines: lines - 1, exhaustive: !pruning, ..asked };

        // The book is for playing. A search with any limit but time is somebody's analysis.
        let is_play =
            limits.time.is_some() && limits == Limits { time: limits.time, ..Limits::default() };
        let level = self.options.level();
        let uses_book = is_play && level.is_none_or(Level::uses_book);
        let known = self.book()?.choose(&game, seed).filter(|_| uses_book);
        limits.declaration = declaration;
        self.think(signals, move |searchers, signals| match (known, level) {
            (Some(known), _) => from_book(known),
            (None, Some(level)) => from_level(&level.choose(&game, &limits, seed)),
            (None, None) => thinking::best_move(searchers, &game, &limits, signals),
        });
        Ok(())
    }

    fn solve(&mut self) {
        let signals = Signals::new(self.output.clone(), false, false);
        let position = self.game().map(|game| *game.position());
        let (hash_mib, time) = (self.options.searchers(None).hash_mib, self.go.mate_time());
        self.think(signals, move |_, signals| match position {
            Some(position) => thinking::checkmate(&position, hash_mib, time, signals),
            None => "checkmate timeout".into(),
        });
    }

    fn think(
        &mut self,
        signals: Signals,
        think: impl FnOnce(&mut [Searcher], &Signals) -> String + Send + 'static,
    ) {
        self.thinking = Some(Thinking::start(signals, std::mem::take(&mut self.searchers), think));
    }

    fn perft(&mut self, depth: u8) {
        let Some(position) = self.game().map(Game::position) else { return };
        let mut total = u64::from(depth == 0);
        for &mv in position.legal_moves().iter().filter(|_| depth > 0) {
            let count = position.after(mv).perft(u32::from(depth) - 1);
            self.output.line(format_args!("{mv}: {count}"));
            total += count;
        }
        self.output.line(format_args!("\nNodes searched: {total}"));
    }
}

/// A GUI draws its graph from the score.
fn from_book(BookMove { mv, score, .. }: BookMove) -> String {
    let line = score.map(|it| format!("info score {} pv {mv}\n", usi_score(it)));
    format!("info string book\n{}bestmove {mv}", line.unwrap_or_default())
}

fn from_level(Report { choice, score, depth, nodes, pv }: &Report) -> String {
    let score = usi_score(*score);
    let line =
        pv.first().map(|mv| format!("info depth {depth} score {score} nodes {nodes} pv {mv}\n"));
    format!("{}bestmove {choice}", line.unwrap_or_default())
}
