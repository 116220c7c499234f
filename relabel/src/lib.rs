//! Scores shogi positions with a pool of teachers.
