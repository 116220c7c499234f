//! The dashboards, as a browser on loopback sees them.

mod night;
mod pages;
mod server;
mod site;
