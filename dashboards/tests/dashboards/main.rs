//! The dashboards, as a browser on loopback sees them.

mod lines;
mod morning;
mod night;
mod pages;
mod report;
mod server;
mod site;
