"""Prints as JSON what cshogi makes of the exports in the current folder."""

import json
from pathlib import Path

import cshogi
import numpy as np
from cshogi import CSA, KIF

board = cshogi.Board()


def label(score, move, result):
    board.move_number = 1
    return [board.sfen(), int(score), cshogi.move_to_usi(move) if move else None, int(result)]


def psv(record):
    board.set_psfen(record["sfen"])
    move = cshogi.move16_from_psv(record["move"]) if record["move"] else 0
    return label(record["score"], move, record["game_result"])


def hcpe(record):
    board.set_hcp(record["hcp"])
    winner = record["gameResult"]
    result = 0 if winner == cshogi.DRAW else 1 if winner == board.turn + 1 else -1
    return label(record["eval"], int(record["bestMove16"]), result)


def game(parsed):
    board.set_sfen(parsed.sfen)
    for move in parsed.moves:
        assert board.is_legal(move)
        board.push(move)
    return [board.sfen(), parsed.win or 0]


def files(folder):
    return [str(path) for path in sorted(Path(folder).iterdir())]


read = {
    "psv": [psv(it) for it in np.fromfile("labels.psv", cshogi.PackedSfenValue)],
    "hcpe": [hcpe(it) for it in np.fromfile("labels.hcpe", cshogi.HuffmanCodedPosAndEval)],
    "kif": [game(KIF.Parser.parse_file(path)) for path in files("kif")],
    "csa": [game(CSA.Parser.parse_file(path)[0]) for path in files("csa")],
    "shift_jis": game(KIF.Parser.parse_file("one.kif")),
}
print(json.dumps(read))
