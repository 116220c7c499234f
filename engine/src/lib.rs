//! A shogi engine: rules, NNUE evaluation, search and USI.
