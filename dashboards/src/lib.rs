//! Read-only views of a yonabe run.
