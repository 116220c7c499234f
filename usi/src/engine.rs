//! The handle to a running engine: starting it, and keeping in step with it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use yonabe_stage::Cancel;

use crate::declared::Declared;
use crate::go::Dialect;
use crate::launch::Launch;
use crate::message::{Message, is_complaint};
use crate::overrides::OptionValues;
use crate::process::{Deadline, Process};
use crate::{EngineError, EngineOption, EngineSpec, OptionValue, Problem, options};

/// The most options that an engine may declare. YaneuraOu has about 50.
const MAX_OPTIONS: usize = 4096;
const MAX_COMPLAINTS: usize = 8;

/// The options in which engines other than YaneuraOu are given their net's file.
const NET_OPTIONS: [&str; 3] = ["EvalFile", "DNN_Model", "DNN_Model1"];

/// A running USI engine. Dropping it ends the process and whatever that started.
#[derive(Debug)]
pub struct Engine {
    command: String,
    name: String,
    options: Vec<EngineOption>,
    values: OptionValues,
    net: Option<PathBuf>,
    warnings: Vec<String>,
    pub(crate) process: Process,
    pub(crate) patience: Duration,
    /// See [`Engine::limit_silence`].
    pub(crate) silence: Option<Duration>,
    pub(crate) dialect: Dialect,
    pub(crate) static_command: Option<StaticCommand>,
    /// The last `bestmove` may have been a stray, with the true one still to come.
    pub(crate) unsettled: bool,
}

/// A command for static evaluations that has been seen to work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StaticCommand {
    pub word: &'static str,
    pub landmarks: [i32; 2],
}

impl Engine {
    /// Starts the engine, sets its options and readies it for a game.
    ///
    /// Now and later, it has `patience` to give any reply other than a search's. Loading a large
    /// net can take a minute.
    pub fn start(
        spec: &EngineSpec,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Self, EngineError> {
        Self::start_on(None, spec, patience, cancel)
    }

    /// The same, with `gpu` as the only CUDA device that the engine sees.
    pub fn start_on(
        gpu: Option<u16>,
        spec: &EngineSpec,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Self, EngineError> {
        let (launch, process) = spawn(&spec.command, gpu).map_err(|problem| EngineError {
            command: spec.command.clone(),
            problem,
            last_words: String::new(),
            stderr: String::new(),
        })?;
        let mut engine = Self {
            command: spec.command.clone(),
            name: "unnamed engine".into(),
            options: Vec::new(),
            values: OptionValues::default(),
            net: None,
            warnings: Vec::new(),
            process,
            patience,
            silence: None,
            dialect: Dialect::Common,
            static_command: None,
            unsettled: false,
        };
        engine.converse(|engine| {
            let declared = engine.greet(cancel)?;
            engine.options = options::choose(&declared, &spec.options)?;
            engine.dialect = Dialect::of(&engine.name, &declared);
            engine.values = OptionValues::new(&launch.directory, &declared, &engine.options);
            engine.warnings = engine.values.conflicts(&engine.options);
            engine.configure(&launch.directory, cancel)
        })?;
        for warning in &engine.warnings {
            tracing::warn!("{}: {warning}", engine.name);
        }
        Ok(engine)
    }

    /// What the engine calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The options that were sent, in order: the safe defaults, then the user's.
    pub fn options(&self) -> &[EngineOption] {
        &self.options
    }

    /// What an option is set to, by default, by us or by one of the engine's files.
    pub fn option(&self, name: &str) -> Option<&OptionValue> {
        self.values.get(name)
    }

    /// The file that it says its net is in, which may be on another machine.
    pub fn net(&self) -> Option<&Path> {
        self.net.as_deref()
    }

    /// Whether it is dlshogi, FukauraOu or a relative, which count playouts and have no depth.
    pub fn is_deep_learning(&self) -> bool {
        self.dialect == Dialect::DeepLearning
    }

    /// The least time that it takes for a move under a game clock, if it cannot be told to take
    /// none. YaneuraOu up to 9.01 accepts no `MinimumThinkingTime` under a second.
    pub fn shortest_clock_move(&self) -> Option<Duration> {
        let minimum = self.option("MinimumThinkingTime")?.value.parse().ok()?;
        let rounds_up = self.option("RoundUpToFullSecond").is_some_and(|it| it.value == "true");
        let milliseconds: u64 = if rounds_up { u64::max(minimum, 1000) } else { minimum };
        (milliseconds > 1).then(|| Duration::from_millis(milliseconds))
    }

    /// Files that override those options, and complaints that the engine made while starting.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether it has printed a line that is neither UTF-8 nor Shift_JIS.
    pub fn has_garbled(&self) -> bool {
        self.process.has_garbled()
    }

    /// Makes the engine forget its earlier searches. YaneuraOu takes over 100 ms for this.
    pub fn new_game(&mut self, cancel: &Cancel) -> Result<(), EngineError> {
        self.converse(|engine| {
            engine.synchronize(cancel, |_| {})?;
            engine.process.send("usinewgame\n");
            Ok(())
        })
    }

    /// Runs one exchange. If it fails the process is ended, and quoted in the error.
    pub(crate) fn converse<T>(
        &mut self,
        exchange: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, EngineError> {
        let outcome = if self.process.has_ended() {
            Err(Problem::Exited("after an earlier error".into()))
        } else {
            exchange(self)
        };
        outcome.map_err(|problem| {
            let (mut last_words, stderr) = self.process.abandon();
            if matches!(problem, Problem::BadOption(_)) {
                // They would be the end of its list of options, which explains nothing.
                last_words.clear();
            }
            EngineError { command: self.command.clone(), problem, last_words, stderr }
        })
    }

    /// Waits until the engine has dealt with everything sent, and shows `hear` what it said.
    pub(crate) fn synchronize(
        &mut self,
        cancel: &Cancel,
        mut hear: impl FnMut(&str),
    ) -> Result<(), Problem> {
        if std::mem::take(&mut self.unsettled) {
            self.process.send("stop\n");
        }
        self.process.send("isready\n");
        let deadline = Deadline::new("readyok", self.patience);
        loop {
            let line = self.process.line(&deadline, cancel)?;
            if Message::parse(&line) == Message::ReadyOk {
                return Ok(());
            }
            hear(&line);
        }
    }

    fn greet(&mut self, cancel: &Cancel) -> Result<Vec<Declared>, Problem> {
        self.process.send("usi\n");
        let deadline = Deadline::new("usiok", self.patience);
        let mut declared = Vec::new();
        while declared.len() <= MAX_OPTIONS {
            match Message::parse(&self.process.line(&deadline, cancel)?) {
                Message::Name(name) if !name.is_empty() => self.name = name.into(),
                Message::Option(option) => declared.push(option),
                Message::UsiOk => return Ok(declared),
                _ => {}
            }
        }
        Err(Problem::Protocol(format!("declares more than {MAX_OPTIONS} options")))
    }

    fn configure(&mut self, directory: &Path, cancel: &Cancel) -> Result<(), Problem> {
        self.process.send(self.options.iter().map(EngineOption::command).collect::<String>());
        let (mut complaints, mut loaded, mut is_wrong_net) = (Vec::new(), None, false);
        let ready = self.synchronize(cancel, |line| {
            is_wrong_net |= line.contains("NNUE hash mismatch");
            if let Some((_, file)) = line.split_once("loading eval file : ") {
                loaded = Some(file.to_owned());
            } else if complaints.len() < MAX_COMPLAINTS && is_complaint(line) {
                complaints.push(format!("it said {line:?} and carried on"));
            }
        });
        // Whether YaneuraOu then exits or plays on with nonsense, this is the cause.
        if is_wrong_net {
            return Err(Problem::WrongNet);
        }
        ready?;
        let named = || NET_OPTIONS.iter().find_map(|name| Some(self.option(name)?.value.clone()));
        // `<empty>` and `<internal>` stand for no file.
        let file = loaded.or_else(named).filter(|file| !file.is_empty() && !file.starts_with('<'));
        self.net = file.map(|file| directory.join(file));
        self.warnings.append(&mut complaints);
        self.process.send("usinewgame\n");
        Ok(())
    }
}

fn spawn(command: &str, gpu: Option<u16>) -> Result<(Launch, Process), Problem> {
    let here = std::env::current_dir()
        .map_err(|error| Problem::Launch(format!("the working directory is gone: {error}")))?;
    let launch = Launch::parse(command, &here)?;
    let mut command = launch.command();
    command.envs(gpu.map(|gpu| ("CUDA_VISIBLE_DEVICES", gpu.to_string())));
    let process = Process::spawn(command).map_err(|error| launch.explain(&error))?;
    Ok((launch, process))
}
