#!/usr/bin/env python3
"""A trainer for yonabe's `train.command`: PyTorch, on a GPU if there is one. See docs/hook.md.

It trains a kp256 net, and reads and writes YaneuraOu's nn.bin. Copy it and make it your own.
"""

import argparse
import json
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn
from torch.nn import functional

Integers = npt.NDArray[np.int32]

FEATURES, WIDTH, PIECES = 1710, 256, 40
PSV = np.dtype(
    [("sfen", "u1", 32), ("score", "<i2"), ("rest", "u1", 4), ("result", "i1"), ("mark", "u1")]
)
# The mark of a position that has no result. Its 0 is not a draw.
NO_RESULT = 0x80
# Records are decoded this many at a time.
CHUNK = 1 << 15

# By kind, in the order P L N S B R G: its code from the lowest bit up, the code's length, its
# plane unpromoted and promoted, and the first feature of the viewer's and the opponent's hand.
KINDS = [
    (0b0, 1, (0, 4), (1, 20)),
    (0b001, 3, (1, 4), (39, 44)),
    (0b101, 3, (2, 4), (49, 54)),
    (0b011, 3, (3, 4), (59, 64)),
    (0b01111, 5, (5, 6), (79, 82)),
    (0b11111, 5, (7, 8), (85, 88)),
    (0b0111, 4, (4,), (69, 74)),
]
FIRST_PLANE, KING_PLANE = 90, 9


def piece_table() -> Integers:
    """For each run of seven bits, the piece that starts it: its length, plane, colour, place in
    a count of hands, and first hand feature for Black and for White."""
    table = np.zeros((6, 128), np.int32)
    for kind, (code, length, planes, hands) in enumerate(KINDS):
        for promoted, plane in enumerate(planes):
            for colour in (0, 1):
                bits = length + len(planes)
                run = code | promoted << length | colour << (bits - 1)
                row = (bits, plane, colour, 2 * kind + colour, hands[colour], hands[1 - colour])
                table[:, run :: 1 << bits] = np.array(row)[:, None]
    return table


LENGTH, PLANE, COLOUR, SLOT, BLACK_HAND, WHITE_HAND = piece_table()
# The empty squares that each byte starts with.
ZEROS = np.array([(byte & -byte).bit_length() - 1 if byte else 8 for byte in range(256)], np.int32)


def features(sfens: npt.NDArray[np.uint8]) -> Integers:
    """The features of PackedSfens with all forty pieces: the mover's view, then the other's."""
    count = len(sfens)
    padded = np.pad(sfens, ((0, 0), (0, 2))).astype(np.int32)
    words = (padded[:, :-1] | padded[:, 1:] << 8).ravel()
    rows = np.arange(count, dtype=np.int32)
    at = rows * (33 * 8)

    def peek(places: Integers) -> Integers:
        byte: Integers = words[places >> 3] >> (places & 7) & 255
        return byte

    def on_board(plane: Integers | int, colour: Integers | int, square: Integers) -> Integers:
        black = FIRST_PLANE + (2 * plane + colour) * 81 + square
        white = FIRST_PLANE + (2 * plane + 1 - colour) * 81 + 80 - square
        return np.stack([black, white])

    white_moves = peek(at) & 1 == 1
    kings = [peek(at + 1) & 127, peek(at + 8) & 127]
    low, high = np.minimum(*kings), np.maximum(*kings)
    views = [on_board(KING_PLANE, colour, king) for colour, king in enumerate(kings)]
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
        slot = rows * 14 + SLOT[run]
        in_hand = np.stack([BLACK_HAND[run], WHITE_HAND[run]]) + held[slot]
        views.append(np.where(is_on_board, on_board(PLANE[run], COLOUR[run], square), in_hand))
        held[slot] += ~is_on_board
        at += is_on_board + LENGTH[run]
        place += is_on_board
    by_colour = np.stack(views, axis=-1)
    return np.where(white_moves[:, None], by_colour[::-1], by_colour)


def batches(path: Path, size: int) -> Iterator[tuple[Tensor, ...]]:
    """Features, scores, results from 0 to 1, and whether each result is real. They come in the
    file's own order, which is already shuffled."""
    with path.open("rb") as file:
        while len(records := np.fromfile(file, PSV, max(CHUNK, size))):
            views = torch.from_numpy(features(records["sfen"]))
            columns = [records["score"], (records["result"] + 1) / 2, records["mark"] != NO_RESULT]
            parts = [torch.split(torch.from_numpy(it.astype(np.float32)), size) for it in columns]
            yield from zip(torch.split(views, size, 1), *parts, strict=True)


class Net(nn.Module):
    """Activations run from 0 to 1, and the output is the score divided by `unit`."""

    MAGIC, INPUT_TAG, DENSE_TAG = 0x7AF32F16, 0x3F5715FF, 0x63337156

    def __init__(self, unit: float) -> None:
        super().__init__()
        self.unit = unit
        self.rows = nn.Parameter(torch.empty(FEATURES, WIDTH).uniform_(-0.03, 0.03))
        self.bias = nn.Parameter(torch.full((WIDTH,), 0.1))
        self.layers = [nn.Linear(2 * WIDTH, 32), nn.Linear(32, 32), nn.Linear(32, 1)]
        self.dense = nn.ModuleList(self.layers)
        for layer in self.layers[:-1]:
            nn.init.constant_(layer.bias, 0.3)

    def forward(self, views: Tensor) -> Tensor:
        sums = functional.embedding_bag(views.reshape(-1, PIECES), self.rows, mode="sum")
        values = torch.cat((sums + self.bias).chunk(2), dim=1)
        for layer in self.layers:
            values = layer(functional.hardtanh(values, 0.0, 1.0))
        return values.squeeze(1)

    def parts(self, fv_scale: int) -> list[tuple[Tensor, str, float]]:
        """Each array in the order of nn.bin, its integer type, and what it is multiplied by."""
        parts: list[tuple[Tensor, str, float]] = [(self.bias, "<i2", 127), (self.rows, "<i2", 127)]
        for layer, factor in zip(self.layers, (64, 64, self.unit * fv_scale / 127), strict=True):
            parts += [(layer.bias, "<i4", factor * 127), (layer.weight, "i1", factor)]
        return parts

    @torch.no_grad()
    def clip(self) -> None:
        for array, kind, factor in self.parts(16):
            if kind == "i1":
                array.clamp_(-127 / factor, 127 / factor)

    @torch.no_grad()
    def load(self, file: bytes, fv_scale: int) -> None:
        at = 16 + struct.unpack_from("<I", file, 8)[0]
        for index, (array, kind, factor) in enumerate(self.parts(fv_scale)):
            at += 4 * (index == 2)
            integers = np.frombuffer(file, kind, array.numel(), at)
            array.copy_(torch.from_numpy(integers / factor).view_as(array))
            at += integers.nbytes

    @torch.no_grad()
    def save(self) -> bytes:
        """An nn.bin for FV_SCALE 16."""
        file = struct.pack("<4I", self.MAGIC, self.INPUT_TAG ^ self.DENSE_TAG, 0, self.INPUT_TAG)
        for index, (array, kind, factor) in enumerate(self.parts(16)):
            file += struct.pack("<I", self.DENSE_TAG) * (index == 2)
            file += (array * factor).round().cpu().numpy().astype(kind).tobytes()
        return file


def train(job: dict[str, Any], batch: int, rate: float, result_share: float) -> None:
    torch.manual_seed(job["seed"])
    torch.set_num_threads(job["threads"])
    torch.set_flush_denormal(True)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    net, positions = Net(job["loss"]["unit"]), job["train"]["positions"] * job["epochs"]

    # The more a net has seen, the smaller its steps, so that a little data cannot wreck it.
    ledger, seen = Path(job["state"], "positions.txt"), 0.0
    if job["start"]:
        net.load(Path(job["start"]["file"]).read_bytes(), job["start"]["fv_scale"])
        seen = float(ledger.read_text()) if ledger.exists() else 5e8
    peak = rate * (positions / (positions + seen)) ** 0.5
    optimiser = torch.optim.AdamW(net.to(device).parameters(), fused=True)

    started, done = time.monotonic(), 0
    while done < positions:
        for views, scores, results, has_result in batches(Path(job["train"]["file"]), batch):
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
    if (job["version"], job["shape"]) != (1, "kp256"):
        parser.error("this example takes only version 1 jobs for kp256 nets")
    train(job, arguments.batch, arguments.rate, arguments.result_share)


if __name__ == "__main__":
    main()
