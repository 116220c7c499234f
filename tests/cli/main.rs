//! The two programs, as their users run them.

mod engine;
mod nets;
mod run;
mod support;
mod tools;
