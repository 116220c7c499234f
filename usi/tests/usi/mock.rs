//! A scripted engine. It is this test binary, run again with the script as arguments.
//!
//! It states its [`opinion`] and plays the first legal move, until its cue comes.

use std::io::{BufRead, Write};
use std::sync::LazyLock;
use std::time::Duration;

use yonabe_engine::{Centipawns, Game, Net, Position, Score};
use yonabe_stage::Cancel;
use yonabe_usi::{Engine, EngineSpec};

/// The mock with a script of `KEY=VALUE` words:
///
/// - `cue`: a command such as `isready`, a limit such as `infinite`, or the move number at which `go` and `e` go wrong
/// - `act`: what it does then; see [`Mock::misbehave`]
/// - `say`: or what it says then, with `|` between lines
/// - `once`: a file that it creates then, and whose existence cancels the cue
/// - `eval`: its name for the static evaluation command, if not `e`
/// - `bias`: a file with a number to add to its scores, as a different net would
/// - `times`: a factor on its scores, as another `FV_SCALE` would give
/// - `lopsided`: its static evaluation is [`lopsided_opinion`]
/// - `gpu`: a folder in which it leaves a file at each start, as a deep-learning engine
/// - `replay`: a transcript to take every reply from
pub fn spec(script: &[&str]) -> EngineSpec {
    let program = std::env::current_exe().unwrap();
    let script: String = script.iter().map(|word| format!(" 'mock:{word}'")).collect();
    let entry = "--exact mock::the_mock_engine_gives_its_name --nocapture mock:serve=yes";
    EngineSpec::new(format!("'{}' {entry}{script}", program.display()))
}

/// The mock's score: the shipped net's, made the same for a position and its mirror image.
pub fn opinion(position: &Position) -> Score {
    static NET: LazyLock<Net> = LazyLock::new(Net::shipped);
    Score::eval((NET.evaluate(position).get() + NET.evaluate(&position.mirrored()).get()) / 2)
}

/// A score that differs between a position and its mirror image.
pub fn lopsided_opinion(position: &Position) -> Score {
    Score::eval(opinion(position).get() + i32::from(position.key() < position.mirrored().key()))
}

/// Also the mock's entry point. The harness takes the script for names of tests that do not exist.
#[test]
fn the_mock_engine_gives_its_name() {
    if script("serve").is_some() {
        println!();
        script("replay").map_or_else(serve, replay);
        std::process::exit(0);
    }
    let engine = Engine::start(&spec(&[]), Duration::from_secs(60), &Cancel::default()).unwrap();
    assert_eq!(engine.name(), "模擬 1.0");
}

fn script(key: &str) -> Option<String> {
    let prefix = format!("mock:{key}=");
    std::env::args().find_map(|word| word.strip_prefix(&prefix).map(String::from))
}

fn commands() -> impl Iterator<Item = String> {
    std::io::stdin().lock().lines().map(Result::unwrap).take_while(|line| line != "quit")
}

fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap()
}

/// Answers `usi`, `isready` and `go` with what the transcript has after the next of each.
fn replay(file: String) {
    let transcript = std::fs::read_to_string(file).unwrap();
    let mut exchanges = transcript.split("> ").filter_map(|exchange| exchange.split_once('\n'));
    for line in commands().filter(|line| matches!(first_word(line), "usi" | "isready" | "go")) {
        let same = |(asked, _): &(&str, &str)| first_word(asked) == first_word(&line);
        print!("{}", exchanges.find(same).unwrap().1);
    }
}

fn serve() {
    let bias = script("bias").map(|file| std::fs::read_to_string(file).unwrap().parse().unwrap());
    let mut mock = Mock { position: Position::start(), bias: bias.unwrap_or(0), owed: None };
    let (cue, eval) = (script("cue"), script("eval").unwrap_or("e".into()));
    for line in commands() {
        let word = first_word(&line);
        if let Some(folder) = script("gpu").filter(|_| word == "usi") {
            std::fs::write(format!("{folder}/{}", std::process::id()), "").unwrap();
            say("option name UCT_NodeLimit type spin default 10000000 min 10 max 1000000000");
        }
        let reply = mock.reply(if word == eval { "evaluate" } else { word }, &line);
        let asks_about_position = word == "go" || word == eval;
        let cued = cue.as_ref().is_some_and(|cue| {
            cue == word
                || *cue == line.replace("go ", "")
                || asks_about_position && *cue == mock.position.ply().to_string()
        });
        if cued && script("once").is_none_or(|file| std::fs::File::create_new(file).is_ok()) {
            mock.misbehave(reply);
        } else {
            say(&reply);
        }
    }
}

/// Prints as an engine built for Windows would: in Shift_JIS, with CRLF.
fn say(lines: &str) {
    let lines: String = lines.split_terminator('|').map(|line| format!("{line}\r\n")).collect();
    let pieces: Vec<_> = lines.split("模擬").map(str::as_bytes).collect();
    std::io::stdout().write_all(&pieces.join(&b"\x96\xcd\x8b\x5b"[..])).unwrap();
}

struct Mock {
    position: Position,
    bias: i32,
    /// A reply held back until `stop`.
    owed: Option<String>,
}

impl Mock {
    fn reply(&mut self, word: &str, line: &str) -> String {
        let times: f64 = script("times").map_or(1.0, |times| times.parse().unwrap());
        let score = Score::eval((f64::from(opinion(&self.position).get()) * times) as i32);
        match word {
            "usi" => "id name 模擬 1.0|option name Threads type spin default 4 min 1 max 8|\
                      option name Style type string default <empty>|usiok"
                .into(),
            "isready" => "readyok".into(),
            "position" => {
                self.position = *line.parse::<Game>().unwrap().position();
                String::new()
            }
            "evaluate" if script("lopsided").is_some() => {
                format!("eval = {}", lopsided_opinion(&self.position).get())
            }
            "evaluate" => format!("eval = {}", score.get() + self.bias),
            "go" => {
                let (cp, moves) = (Centipawns::from(score).0, self.position.legal_moves());
                let mv = moves.iter().min_by_key(|&&mv| self.position.is_capture(mv)).unwrap();
                format!("info depth 2 score cp {} nodes 9 pv {mv}|bestmove {mv}", cp + self.bias)
            }
            "stop" => self.owed.take().unwrap_or_default(),
            _ => String::new(),
        }
    }

    fn misbehave(&mut self, reply: String) {
        if let Some(lines) = script("say") {
            return say(&lines);
        }
        match &*script("act").unwrap() {
            "exit" => {
                say("info string cannot open nn.bin");
                eprintln!("out of memory");
                std::process::exit(3);
            }
            "hang" => loop {
                std::thread::park();
            },
            "flood" => loop {
                say("info nodes 1");
                eprintln!("still here");
            },
            "endless-line" => loop {
                print!("{}", "x".repeat(4096));
            },
            "wait-for-stop" => self.owed = Some(reply),
            "skip" => {}
            "repeat" => say(&format!("{reply}|{reply}")),
            "refuse" => say("info string Illegal sfen|eval = 1"),
            "garbage" => {
                std::io::stdout().write_all(b"\xff\xfe\x00\x81\n").unwrap();
                say(&reply);
            }
            act => panic!("the mock cannot {act}"),
        }
    }
}
