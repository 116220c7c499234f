//! Referees shogi games and picks training positions from them.
