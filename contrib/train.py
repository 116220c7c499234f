#!/usr/bin/env python3
"""A trainer for yonabe's `train.command`: PyTorch, on a GPU if there is one. See docs/hook.md.

It trains a kp256 net as YaneuraOu's nn.bin, or a p256 net in the flat format. Copy it and make it
your own.
"""

import argparse
import json
import struct
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn
from torch.nn import functional

Integers = npt.NDArray[np.int32]

WIDTH, PIECES = 256, 40
PSV = np.dtype(
    [("sfen", "u1", 32), ("score", "<i2"), ("rest", "u1", 4), ("result", "i1"), ("mark", "u1")]
)
# The mark of a position that has no result. Its 0 is not a draw.
NO_RESULT = 0x80
# Records are decoded this many at a time.
CHUNK = 1 << 15

# By kind, in the order P L N S B R G: its code from the lowest bit up, and the code's length.
CODES = [(0b0, 1), (0b001, 3), (0b101, 3), (0b011, 3), (0b01111, 5), (0b11111, 5), (0b0111, 4)]
# The kinds go on with the king, and then the promoted sides of the first six.
GOLD, KING, PROMOTED = 6, 7, 8


@dataclass(frozen=True)
class Shape:
    features: int
    views: int
    hidden: tuple[int, ...]
    # The first feature by kind, and then for the viewer's piece and for the opponent's.
    board: Integers
    hand: Integers
    # 1 if the second pawn in hand is another feature than the first.
    hand_stride: int
    is_flat: bool


KP_PLANES = np.array([0, 1, 2, 3, 5, 7, 4, 9, 4, 4, 4, 4, 6, 8], np.int32)[:, None]
KP_HANDS = np.array([(1, 20), (39, 44), (49, 54), (59, 64), (79, 82), (85, 88), (69, 74)], np.int32)
P_PLANES = np.array([0, 1, 2, 3, 5, 6, 4, 7, 8, 9, 10, 11, 12, 13], np.int32)[:, None]
ENEMY = np.array([0, 1], np.int32)
SHAPES = {
    "kp256": Shape(1710, 2, (32, 32), 90 + (2 * KP_PLANES + ENEMY) * 81, KP_HANDS, 1, False),
    "p256": Shape(
        2282, 1, (32,), (14 * ENEMY + P_PLANES) * 81, 2268 + 7 * ENEMY + P_PLANES[:7], 0, True
    ),
}


def piece_table() -> Integers:
    """For each run of seven bits, the piece that starts it: its length, kind and colour."""
    table = np.zeros((3, 128), np.int32)
    for kind, (code, length) in enumerate(CODES):
        sides = 1 if kind == GOLD else 2
        for promoted in range(sides):
            for colour in (0, 1):
                bits = length + sides
                run = code | promoted << length | colour << (bits - 1)
                row = (bits, kind + PROMOTED * promoted, colour)
                table[:, run :: 1 << bits] = np.array(row)[:, None]
    return table


LENGTH, KIND, COLOUR = piece_table()
# The empty squares that each byte starts with.
ZEROS = np.array([(byte & -byte).bit_length() - 1 if byte else 8 for byte in range(256)], np.int32)


def features(sfens: npt.NDArray[np.uint8], shape: Shape) -> Integers:
    """The features of PackedSfens with all forty pieces: the mover's view, then any other."""
    count = len(sfens)
    padded = np.pad(sfens, ((0, 0), (0, 2))).astype(np.int32)
    words = (padded[:, :-1] | padded[:, 1:] << 8).ravel()
    rows = np.arange(count, dtype=np.int32)
    at = rows * (33 * 8)

    def peek(places: Integers) -> Integers:
        byte: Integers = words[places >> 3] >> (places & 7) & 255
        return byte

    def on_board(kind: Integers | int, colour: Integers | int, square: Integers) -> Integers:
        black, white = shape.board[kind, colour], shape.board[kind, 1 - colour]
        return np.stack([black + square, white + 80 - square])

    white_moves = peek(at) & 1 == 1
    kings = [peek(at + 1) & 127, peek(at + 8) & 127]
    low, high = np.minimum(*kings), np.maximum(*kings)
    views = [on_board(KING, colour, king) for colour, king in enumerate(kings)]
    at += 15
    # `place` counts the 79 squares that have no king.
    place, held = np.zeros(count, np.int32), np.zeros(count * 14, np.int32)
    for _ in range(PIECES - 2):
        skipping = np.flatnonzero(place < 79)
        while len(skipping):
            empty = np.minimum(ZEROS[peek(at[skipping])], 79 - place[skipping])
            at[skipping] += empty
            place[skipping] += empty
            skipping = skipping[empty == 8]
        is_on_board = place < 79
        run = peek(at + is_on_board) & 127
        square = place + (place >= low) + (place + 1 >= high)
        kind, colour = KIND[run], COLOUR[run]
        slot = rows * 14 + 2 * (kind % PROMOTED) + colour
        firsts = [shape.hand[kind % PROMOTED, side] for side in (colour, 1 - colour)]
        in_hand = np.stack(firsts) + held[slot] * shape.hand_stride
        views.append(np.where(is_on_board, on_board(kind, colour, square), in_hand))
        held[slot] += ~is_on_board
        at += is_on_board + LENGTH[run]
        place += is_on_board
    by_colour = np.stack(views, axis=-1)
    return np.where(white_moves[:, None], by_colour[::-1], by_colour)[: shape.views]


def batches(path: Path, size: int, shape: Shape) -> Iterator[tuple[Tensor, ...]]:
    """Features, scores, results from 0 to 1, and whether each result is real. They come in the
    file's own order, which is already shuffled."""
    with path.open("rb") as file:
        while len(records := np.fromfile(file, PSV, max(CHUNK, size))):
            views = torch.from_numpy(features(records["sfen"], shape))
            columns = [records["score"], (records["result"] + 1) / 2, records["mark"] != NO_RESULT]
            parts = [torch.split(torch.from_numpy(it.astype(np.float32)), size) for it in columns]
            yield from zip(torch.split(views, size, 1), *parts, strict=True)


class Net(nn.Module):
    """Activations run from 0 to 1, and the output is the score divided by `unit`."""

    MAGIC, INPUT_TAG, DENSE_TAG = 0x7AF32F16, 0x3F5715FF, 0x63337156

    def __init__(self, shape: Shape, unit: float) -> None:
        super().__init__()
        self.shape, self.unit = shape, unit
        self.rows = nn.Parameter(torch.empty(shape.features, WIDTH).uniform_(-0.03, 0.03))
        self.bias = nn.Parameter(torch.full((WIDTH,), 0.1))
        self.layers = [nn.Linear(*it) for it in pairwise((shape.views * WIDTH, *shape.hidden, 1))]
        self.dense = nn.ModuleList(self.layers)
        for layer in self.layers[:-1]:
            nn.init.constant_(layer.bias, 0.3)

    def forward(self, views: Tensor) -> Tensor:
        bags = views.reshape(-1, PIECES)
        # Older PyTorch has no embedding_bag on Apple's GPUs.
        if bags.is_mps:
            sums = functional.embedding(bags, self.rows).sum(1)
        else:
            sums = functional.embedding_bag(bags, self.rows, mode="sum")
        values = torch.cat((sums + self.bias).chunk(self.shape.views), dim=1)
        for layer in self.layers:
            values = layer(functional.hardtanh(values, 0.0, 1.0))
        return values.squeeze(1)

    def parts(self, fv_scale: int) -> list[tuple[Tensor, str, float]]:
        """Each array in the order of the file, its integer type, and what it is multiplied by."""
        parts: list[tuple[Tensor, str, float]]
        if self.shape.is_flat:
            parts = [(self.rows, "<i2", 127), (self.bias, "<i4", 127)]
            for layer in self.layers:
                parts += [(layer.weight, "<i2", 64), (layer.bias, "<i4", 64 * 127)]
            return parts
        parts = [(self.bias, "<i2", 127), (self.rows, "<i2", 127)]
        for layer, factor in zip(self.layers, (64, 64, self.unit * fv_scale / 127), strict=True):
            parts += [(layer.bias, "<i4", factor * 127), (layer.weight, "i1", factor)]
        return parts

    @torch.no_grad()
    def clip(self) -> None:
        """Keeps the dense layers' weights to 8 bits, with which the engine is fastest."""
        for array, _, factor in self.parts(16):
            if any(array is layer.weight for layer in self.layers):
                array.clamp_(-127 / factor, 127 / factor)

    @torch.no_grad()
    def load(self, file: bytes, fv_scale: int) -> None:
        at = 0 if self.shape.is_flat else 16 + struct.unpack_from("<I", file, 8)[0]
        for index, (array, kind, factor) in enumerate(self.parts(fv_scale)):
            at += 4 * (index == 2 and not self.shape.is_flat)
            integers = np.frombuffer(file, kind, array.numel(), at)
            array.copy_(torch.from_numpy(integers / factor).view_as(array))
            at += integers.nbytes

    @torch.no_grad()
    def save(self) -> bytes:
        """The flat file, or an nn.bin for FV_SCALE 16."""
        arrays = [
            (array * factor).round().cpu().numpy().astype(kind).tobytes()
            for array, kind, factor in self.parts(16)
        ]
        if self.shape.is_flat:
            return b"".join(arrays)
        head = struct.pack("<4I", self.MAGIC, self.INPUT_TAG ^ self.DENSE_TAG, 0, self.INPUT_TAG)
        return b"".join([head, *arrays[:2], struct.pack("<I", self.DENSE_TAG), *arrays[2:]])


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def train(job: dict[str, Any], batch: int, rate: float, result_share: float) -> None:
    torch.manual_seed(job["seed"])
    torch.set_num_threads(job["threads"])
    torch.set_flush_denormal(True)
    device, shape = best_device(), SHAPES[job["shape"]]
    net, positions = Net(shape, job["loss"]["unit"]), job["train"]["positions"] * job["epochs"]

    # The more a net has seen, the smaller its steps, so that a little data cannot wreck it.
    ledger, seen = Path(job["state"], "positions.txt"), 0.0
    if job["start"]:
        net.load(Path(job["start"]["file"]).read_bytes(), job["start"]["fv_scale"])
        seen = float(ledger.read_text()) if ledger.exists() else 5e8
    peak = rate * (positions / (positions + seen)) ** 0.5
    optimiser = torch.optim.AdamW(net.to(device).parameters(), fused=True)

    started, done = time.monotonic(), 0
    while done < positions:
        for views, scores, results, has_result in batches(Path(job["train"]["file"]), batch, shape):
            share = (done + 1) / positions
            if done >= positions:
                break
            optimiser.param_groups[0]["lr"] = peak * max(min(share / 0.02, 1 - share), 0)
            outputs, targets = net(views.to(device)), scores.to(device) / net.unit
            blend = result_share * has_result.to(device)
            win_rates = targets.sigmoid().lerp(results.to(device), blend)
            loss = functional.binary_cross_entropy_with_logits(outputs, win_rates)
            loss += job["loss"]["huber_weight"] * functional.huber_loss(outputs, targets)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            net.clip()
            done += len(scores)

    Path(job["output"]).write_bytes(net.save())
    ledger.write_text(str(seen + done))
    print(f"{done} positions at {done / (time.monotonic() - started):.0f} a second on {device}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=8192, help="positions in each step")
    parser.add_argument("--rate", type=float, default=0.002, help="the largest learning rate")
    parser.add_argument(
        "--result-share", type=float, default=0.0, help="the weight of a real result in the target"
    )
    parser.add_argument("job", type=Path, help="the job file, which yonabe adds to the command")
    arguments = parser.parse_args()
    job = json.loads(arguments.job.read_text(encoding="utf-8"))
    if job["version"] != 1 or job["shape"] not in SHAPES:
        parser.error("this example takes only version 1 jobs for kp256 and p256 nets")
    train(job, arguments.batch, arguments.rate, arguments.result_share)


if __name__ == "__main__":
    main()
