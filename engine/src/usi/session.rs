//! Doing what the GUI says.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::time::Duration;

use super::command::{Command, Go};
use super::options::{Options, SearcherOptions, load_book};
use super::output::Output;
use super::thinking::{self, Signals, Thinking};
use crate::{Book, BookMove, Centipawns, Evaluator, Game, Limits, LoadError, Searcher};

pub(super) struct Session {
    output: Output,
    options: Options,
    /// What `searchers` were made from.
    loaded: Option<(SearcherOptions, Evaluator)>,
    /// The book, with the name that it was loaded by.
    book: (String, Book),
    /// Empty while `thinking` has them.
    searchers: Vec<Searcher>,
    thinking: Option<Thinking>,
    /// `None` after a refused `position`, so that nothing is answered for the one before it.
    game: Option<Game>,
}

impl Session {
    pub(super) fn new(output: Output) -> Self {
        let (options, game) = (Options::default(), Some(Game::default()));
        let book = Default::default();
        Self { output, options, book, loaded: None, searchers: Vec::new(), thinking: None, game }
    }

    pub(super) fn obey(&mut self, line: &str) -> Result<ControlFlow<()>, LoadError> {
        let command = Command::parse(line).unwrap_or_else(|error| {
            self.output.error(error);
            Command::Nothing
        });
        match command {
            Command::Nothing => {}
            Command::Usi => self.identify(),
            Command::IsReady => {
                if self.thinking.is_none() || !self.is_loaded() {
                    self.load()?;
                }
                self.book()?;
                self.output.line("readyok");
            }
            Command::SetOption { name, value } => {
                self.options.set(name, value).unwrap_or_else(|error| self.output.error(error));
            }
            Command::NewGame => {
                self.await_answer();
                self.searchers.iter_mut().for_each(Searcher::clear);
            }
            Command::Position(text) => {
                self.game = text.parse().inspect_err(|error| self.output.error(error)).ok();
            }
            Command::Go(go) => self.go(&go)?,
            Command::Mate(time) => self.go_mate(time),
            Command::Perft(depth) => self.perft(depth),
            Command::Evaluate => {
                let evaluator = self.load()?;
                if let Some(game) = self.game() {
                    self.output
                        .line(format_args!("eval = {}", evaluator.evaluate(game.position())));
                }
            }
            Command::PonderHit => self.thinking.iter().for_each(Thinking::ponder_hit),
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

    fn is_loaded(&self) -> bool {
        self.loaded.as_ref().is_some_and(|(loaded, _)| *loaded == self.options.searchers)
    }

    /// Gets the searchers back, or makes new ones if the options have changed.
    fn load(&mut self) -> Result<Evaluator, LoadError> {
        self.await_answer();
        if let Some((_, evaluator)) = self.loaded.as_ref().filter(|_| self.is_loaded()) {
            return Ok(evaluator.clone());
        }
        let wanted = self.options.searchers.clone();
        let evaluator = wanted.evaluator()?;
        self.searchers.clear();
        let main = Searcher::new(evaluator.clone(), wanted.hash_mib);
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

    /// The book is for playing. A search with any limit but time is somebody's analysis.
    fn book_move(&mut self, game: &Game, limits: &Limits) -> Result<Option<BookMove>, LoadError> {
        let is_play =
            limits.time.is_some() && *limits == Limits { time: limits.time, ..Limits::default() };
        Ok(self.book()?.choose(game, RandomState::new().hash_one(0)).filter(|_| is_play))
    }

    fn game(&self) -> Option<&Game> {
        if self.game.is_none() {
            self.output.error("there is no position, because the last one was refused");
        }
        self.game.as_ref()
    }

    fn go(&mut self, go: &Go) -> Result<(), LoadError> {
        self.await_answer();
        let signals = Signals::new(self.output.clone(), go.ponder, go.is_infinite());
        self.load()?;
        let game = self.game().cloned();
        let Options { lines, overhead_ms, pruning, .. } = self.options;
        let limits = |game: &Game| Limits {
            extra_lines: lines - 1,
            exhaustive: !pruning,
            ..go.limits(game.position().side_to_move(), Duration::from_millis(overhead_ms as u64))
        };
        let task = game.map(|game| (limits(&game), game));
        let known = task.as_ref().map(|(limits, game)| self.book_move(game, limits)).transpose()?;
        self.think(signals, move |searchers, signals| match (known.flatten(), task) {
            (Some(known), _) => from_book(known),
            (None, Some((limits, game))) => thinking::best_move(searchers, &game, &limits, signals),
            (None, None) => "bestmove resign".into(),
        });
        Ok(())
    }

    fn go_mate(&mut self, time: Option<Duration>) {
        self.await_answer();
        let signals = Signals::new(self.output.clone(), false, false);
        let position = self.game().map(|game| *game.position());
        let hash_mib = self.options.searchers.hash_mib;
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
        self.await_answer();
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
    let line = score.map(|it| format!("info score cp {} pv {mv}\n", Centipawns::from(it).0));
    format!("info string book\n{}bestmove {mv}", line.unwrap_or_default())
}
