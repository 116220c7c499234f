//! The `yonabe` command.

fn main() {}
