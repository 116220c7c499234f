//! Drives an outside USI shogi engine process.
