//! Assembles a yonabe run's static site.
