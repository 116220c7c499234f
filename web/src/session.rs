//! One engine in a browser. It is plain Rust, so that native tests can ask it the same questions.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use yonabe_engine::{Book, Game, Host, Info, Level, Limits, Net, Searcher};

use crate::protocol::{Line, Progress, Reply, Request, Rules, Search, milliseconds};

const MAX_THREADS: usize = 64;
const MAX_HASH_MIB: usize = 512;

/// The searchers of the other threads, which those threads take up through [`help`](Self::help).
#[derive(Default)]
pub struct Helpers {
    searchers: OnceLock<Vec<Mutex<Searcher>>>,
    stop: AtomicBool,
}

impl Helpers {
    /// Helps with the search that has begun, until it is over.
    pub fn help(&self, index: usize) {
        self.searchers()[index].lock().expect("a panic ends the module").resume(self);
    }

    fn searchers(&self) -> &[Mutex<Searcher>] {
        self.searchers.get().map_or(&[], Vec::as_slice)
    }

    fn each(&self, work: impl Fn(&mut Searcher)) {
        self.searchers()
            .iter()
            .for_each(|it| work(&mut it.lock().expect("a panic ends the module")));
    }
}

impl Host for Helpers {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn should_stop(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Answers the worker's requests.
pub struct Session<'a> {
    /// The time since any fixed moment.
    clock: fn() -> Duration,
    helpers: &'a Helpers,
    searcher: Option<Searcher>,
    book: Book,
    game: Game,
    /// When the search that is under way began.
    began: Option<Duration>,
}

impl<'a> Session<'a> {
    /// A session that has yet to load a net.
    pub fn new(clock: fn() -> Duration, helpers: &'a Helpers) -> Self {
        Self {
            clock,
            helpers,
            searcher: None,
            book: Book::default(),
            game: Game::default(),
            began: None,
        }
    }

    /// The JSON of `{"Ok": reply}` or `{"Err": message}`, for the JSON of a request.
    pub fn answer(&mut self, request: &[u8], attachment: &[u8]) -> Vec<u8> {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        let reply = request.and_then(|request| self.handle(request, attachment));
        serde_json::to_vec(&reply).expect("a reply is only strings and numbers")
    }

    fn handle(&mut self, request: Request, attachment: &[u8]) -> Result<Reply, String> {
        match request {
            Request::Load { sha256, threads, hash_mib } => {
                self.load(attachment, &sha256, threads, hash_mib)?;
            }
            Request::Book(sha256) if sha256 != crate::sha256(attachment) => {
                return Err("the book does not have the SHA-256 in the manifest".into());
            }
            Request::Book(_) => {
                self.book =
                    Book::from_bytes(attachment).map_err(|error| format!("the book, {error}"))?;
            }
            Request::Position(text) => {
                self.game = text.parse::<Game>().map_err(|error| error.to_string())?;
                return Ok(Reply::Rules(Rules::of(&self.game)));
            }
            Request::Clear => {
                loaded(&mut self.searcher)?.clear();
                self.helpers.each(Searcher::clear);
            }
            Request::Begin(search) => return self.begin(&search),
            Request::Resume { slice, stop } => {
                return self.resume(slice.map(milliseconds), stop).map(Reply::Progress);
            }
        }
        Ok(Reply::Done)
    }

    fn load(
        &mut self,
        file: &[u8],
        sha256: &str,
        threads: usize,
        hash_mib: usize,
    ) -> Result<(), String> {
        if crate::sha256(file) != sha256 {
            return Err("the weights do not have the SHA-256 in the manifest".into());
        }
        if threads > MAX_THREADS || hash_mib > MAX_HASH_MIB {
            return Err(format!("the limits are {MAX_THREADS} threads and {MAX_HASH_MIB} MiB"));
        }
        let net = Net::from_bytes(file).map_err(|error| error.to_string())?;
        let searcher = Searcher::new(net.into(), hash_mib);
        let searchers = (1..threads).map(|_| searcher.helper().into()).collect();
        self.helpers.searchers.set(searchers).map_err(|_| "a net is loaded already")?;
        self.searcher = Some(searcher);
        Ok(())
    }

    fn begin(&mut self, search: &Search) -> Result<Reply, String> {
        let level =
            search.level.map(|it| Level::new(it).ok_or_else(|| format!("there is no level {it}")));
        let (level, seed) = (level.transpose()?, search.seed.into());
        let uses_book = search.book && level.is_none_or(Level::uses_book);
        if let Some(known) = self.book.choose(&self.game, seed).filter(|_| uses_book) {
            return Ok(Reply::Progress(known.into()));
        }
        let began = (self.clock)();
        if let Some(level) = level {
            let report = level.choose(&self.game, &search.limits(), seed);
            let time = (self.clock)().saturating_sub(began);
            return Ok(Reply::Progress(Progress::finished(&report, Vec::new(), time)));
        }
        loaded(&mut self.searcher)?.begin(&self.game, &search.limits());
        self.helpers.stop.store(false, Relaxed);
        self.helpers.each(|helper| helper.begin(&self.game, &Limits::default()));
        self.began = Some(began);
        Ok(Reply::Done)
    }

    fn resume(&mut self, length: Option<Duration>, stop: bool) -> Result<Progress, String> {
        let (clock, began) = (self.clock, self.began.ok_or("no search has begun")?);
        let until = length.map(|length| clock() + length);
        let slice = Slice { clock, began, until, stop, lines: RefCell::default(), nodes: 0.into() };
        let report = loaded(&mut self.searcher)?.resume(&slice);

        let (time, lines) = (slice.elapsed(), slice.lines.into_inner());
        let Some(report) = report else {
            let (nodes, time) = (slice.nodes.get(), time.as_millis() as u64);
            return Ok(Progress { lines, nodes, time, ..Progress::default() });
        };
        self.began = None;
        self.helpers.stop.store(true, Relaxed);
        Ok(Progress::finished(&report, lines, time))
    }
}

fn loaded(searcher: &mut Option<Searcher>) -> Result<&mut Searcher, &'static str> {
    searcher.as_mut().ok_or("no net is loaded")
}

/// One stretch of searching.
struct Slice {
    clock: fn() -> Duration,
    began: Duration,
    until: Option<Duration>,
    stop: bool,
    /// Those of the last iteration that ended in this slice.
    lines: RefCell<Vec<Line>>,
    nodes: Cell<u64>,
}

impl Host for Slice {
    fn elapsed(&self) -> Duration {
        (self.clock)().saturating_sub(self.began)
    }

    fn should_stop(&self) -> bool {
        self.stop
    }

    fn should_yield(&self) -> bool {
        self.until.is_some_and(|until| (self.clock)() >= until)
    }

    fn inform(&self, info: &Info) {
        let mut lines = self.lines.borrow_mut();
        lines.truncate(info.rank - 1);
        lines.push(info.into());
        self.nodes.set(info.nodes.0);
    }
}
