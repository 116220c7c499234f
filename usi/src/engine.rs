//! The handle to a running engine: starting it, and keeping in step with it.

use std::time::Duration;

use yonabe_stage::Cancel;

use crate::declared::Declared;
use crate::go::Dialect;
use crate::launch::Launch;
use crate::message::{Message, is_complaint};
use crate::process::{Deadline, Process};
use crate::{EngineError, EngineOption, EngineSpec, Problem, options, overrides};

/// The most options that an engine may declare. YaneuraOu has about 50.
const MAX_OPTIONS: usize = 4096;
const MAX_COMPLAINTS: usize = 8;

/// A running USI engine. Dropping it ends the process and whatever that started.
#[derive(Debug)]
pub struct Engine {
    command: String,
    name: String,
    options: Vec<EngineOption>,
    warnings: Vec<String>,
    pub(crate) process: Process,
    pub(crate) patience: Duration,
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
        let (launch, process) = spawn(&spec.command).map_err(|problem| EngineError {
            command: spec.command.clone(),
            problem,
            last_words: String::new(),
            stderr: String::new(),
        })?;
        let mut engine = Self {
            command: spec.command.clone(),
            name: "unnamed engine".into(),
            options: Vec::new(),
            warnings: Vec::new(),
            process,
            patience,
            dialect: Dialect::Common,
            static_command: None,
            unsettled: false,
        };
        engine.converse(|engine| {
            let declared = engine.greet(cancel)?;
            engine.options = options::choose(&declared, &spec.options)?;
            engine.warnings = overrides::warnings(&launch.directory, &declared, &engine.options);
            engine.configure(cancel)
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
                Message::Name(name) if !name.is_empty() => {
                    self.name = name.into();
                    self.dialect = Dialect::of(name);
                }
                Message::Option(option) => declared.push(option),
                Message::UsiOk => return Ok(declared),
                _ => {}
            }
        }
        Err(Problem::Protocol(format!("declares more than {MAX_OPTIONS} options")))
    }

    fn configure(&mut self, cancel: &Cancel) -> Result<(), Problem> {
        self.process.send(self.options.iter().map(EngineOption::command).collect::<String>());
        let mut complaints = Vec::new();
        self.synchronize(cancel, |line| {
            if complaints.len() < MAX_COMPLAINTS && is_complaint(line) {
                complaints.push(format!("it said {line:?} and carried on"));
            }
        })?;
        self.warnings.append(&mut complaints);
        self.process.send("usinewgame\n");
        Ok(())
    }
}

fn spawn(command: &str) -> Result<(Launch, Process), Problem> {
    let here = std::env::current_dir()
        .map_err(|error| Problem::Launch(format!("the working directory is gone: {error}")))?;
    let launch = Launch::parse(command, &here)?;
    let process = Process::spawn(launch.command()).map_err(|error| launch.explain(&error))?;
    Ok((launch, process))
}
