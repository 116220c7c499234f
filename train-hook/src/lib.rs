//! Chooses training data and trains a shogi NNUE on it.
