//! Shogi matches, their statistics, probes and the verdict on a candidate net.
