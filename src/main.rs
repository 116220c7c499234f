//! The `yonabe` command.

#![warn(clippy::print_stdout, clippy::print_stderr)]

mod awake;
mod commands;
mod config;
mod daemon;
mod headroom;
mod intake;
mod named_teacher;
mod naming;
mod output;
mod own_scores;
mod platform;
mod schedule;
mod service;
mod trial;
mod watch;
mod welcome;
mod work;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::output::console::{self, remark};

/// Trains a shogi NNUE overnight and publishes the winner to a static site
#[derive(Debug, Parser)]
#[command(version)]
enum Command {
    Run(commands::run::Args),
    Status(commands::status::Args),
    Init(commands::init::Args),
    Doctor(commands::doctor::Args),
    Verify(commands::verify::Args),
    /// Make the daemon idle until `resume`
    Pause(commands::Place),
    /// Let a paused daemon go on
    Resume(commands::Place),
    /// Stop the daemon, and wait until it has gone
    Stop(commands::Place),
    #[command(subcommand)]
    Service(commands::service::Args),
    Selfplay(commands::by_hand::SelfPlay),
    /// Have the teacher label the positions that `selfplay` made
    Relabel(commands::run::RunArgs),
    Train(commands::by_hand::Train),
    Publish(commands::publish::Publish),
    Rollback(commands::publish::Rollback),
    Import(commands::import::Args),
    Sources(commands::sources::Args),
    Review(commands::review::Args),
    #[command(subcommand)]
    Line(commands::line::Args),
    Book(commands::book::Args),
    Export(commands::export::Args),
    Serve(commands::serve::Args),
    Report(commands::report::Args),
    Match(Box<commands::play_match::Args>),
    Sprt(commands::sprt::Args),
    #[command(subcommand)]
    Net(commands::net::Args),
    Tune(commands::tune::Args),
    Bench(commands::bench::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Work(commands::work::Args),
}

fn main() -> ExitCode {
    output::start_logging();
    if std::env::args_os().len() > 1 {
        perform(Command::parse())
    } else {
        welcome::run(|name| perform(Command::parse_from(["yonabe", name])))
    }
}

fn perform(command: Command) -> ExitCode {
    let outcome = match command {
        Command::Run(args) => commands::run::run(args),
        Command::Status(args) => commands::status::run(args),
        Command::Init(args) => commands::init::run(args),
        Command::Verify(args) => commands::verify::run(args),
        Command::Doctor(args) => commands::doctor::run(args),
        Command::Pause(place) => commands::steer::pause(place),
        Command::Resume(place) => commands::steer::resume(place),
        Command::Stop(place) => commands::steer::stop(place),
        Command::Service(args) => commands::service::run(args),
        Command::Selfplay(args) => commands::by_hand::self_play(args),
        Command::Relabel(args) => commands::by_hand::relabel(args),
        Command::Train(args) => commands::by_hand::train(args),
        Command::Publish(args) => commands::publish::publish(args),
        Command::Rollback(args) => commands::publish::rollback(args),
        Command::Import(args) => commands::import::run(args),
        Command::Sources(args) => commands::sources::run(args),
        Command::Review(args) => commands::review::run(args),
        Command::Line(args) => commands::line::run(args),
        Command::Book(args) => commands::book::run(args),
        Command::Export(args) => commands::export::run(args),
        Command::Serve(args) => commands::serve::run(args),
        Command::Report(args) => commands::report::run(args),
        Command::Match(args) => commands::play_match::run(*args),
        Command::Sprt(args) => commands::sprt::run(args),
        Command::Net(args) => commands::net::run(args),
        Command::Tune(args) => commands::tune::run(args),
        Command::Bench(args) => commands::bench::run(args),
        Command::Completions { shell } => commands::completions::run(shell, Command::command()),
        Command::Work(args) => commands::work::run(args),
    };
    platform::restore_console();
    match outcome.and(console::check()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            remark!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_do_not_contradict_each_other() {
        super::Command::command().debug_assert();
    }
}
