"""Sorts, searches and gathers rows by their group and score. This file alone uses NumPy to compute.

NumPy sorts 64-bit integers several times as fast as any engine sorts rows. So a row is packed into
one such key: its group, then its score's leading bits, then its own number. Scores that share a key
are few, and are settled by the same sort on the bits that were dropped.

The threads here never call Polars, whose own threads may all be waiting for them.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")

BLOCK = 2**17  # A block of this many keys stays in the processor's cache while it is packed.
FEWEST_FOR_THREADS = 100_000
# Once a block this large has been freed, glibc keeps smaller ones for reuse. Until then it returns
# each temporary array to the system, and fetching those again takes a sixth of an AUC's time.
np.empty(31 * 2**20, np.uint8)
NONE = np.zeros(0, np.int64)


class Tally(NamedTuple):
    """This holds two sums for each cut."""

    tied: pl.Series  # over the rows that tie with it
    bucket: pl.Series  # over those, and the rows above it that are below the next cut

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.tied + other.tied, self.bucket + other.bucket)


def _chunks(values: pl.Series) -> list[Array]:
    return [chunk.to_numpy() for chunk in values.get_chunks()]


def _joined(chunks: list[Array]) -> Array:
    return chunks[0] if len(chunks) == 1 else np.concatenate(chunks)


class Points(NamedTuple):
    bits: Array  # a double's bits as an integer, or some of them
    group: Array | None = None  # numbered from 0

    @classmethod
    def of(cls, scores: list[Array], groups: list[Array] | None = None) -> "Points":
        return cls(_joined(scores).view(np.int64), _joined(groups) if groups else None)

    @classmethod
    def in_chunks(cls, rows: pl.DataFrame) -> list["Points"]:
        """Returns the rows as Polars holds them, with no copy."""
        sizes = rows["score"].chunk_lengths()
        chunks = map(rows.slice, accumulate(sizes, initial=0), sizes)
        return [cls.of(*map(_chunks, chunk)) for chunk in chunks]

    def at(self, places: Array | slice) -> "Points":
        return Points(self.bits[places], None if self.group is None else self.group[places])


def _ordered(bits: Array) -> Array:
    """Maps a double's bits to an integer of the same order, in which both zeros are 0."""
    sign = bits >> 63
    return ((bits & (2**63 - 1)) ^ sign) - sign


@dataclass(frozen=True)
class _Packing:
    """This says how a key holds a group, a score from `lowest` to `highest`, and a row's number.

    Any lower or higher score shares one key for each end. Under those is the key of a floor.
    """

    lowest: int
    highest: int
    score_bits: int
    row_bits: int
    dropped: int  # This many of the score's last bits are left out.

    @classmethod
    def of(cls, points: Points, row_bits: int) -> "_Packing":
        bits = points.bits if points.bits.min() >= 0 else _ordered(points.bits)
        low, high = int(bits.min()), int(bits.max())
        room = 64 - row_bits - (0 if points.group is None else int(points.group.max()).bit_length())
        dropped = next(d for d in range(64) if (high >> d) - (low >> d) + 3 < 2**room)
        return cls(low >> dropped, high >> dropped, room, row_bits, dropped)

    @property
    def row_mask(self) -> np.uint64:
        return np.uint64(2**self.row_bits - 1)

    def pack(self, points: Points, numbers: int | Array, key: Array) -> None:
        """Writes the keys of some points into `key`, with `numbers` in their row bits."""
        bits, score = points.bits if self.lowest > 0 else _ordered(points.bits), key.view(np.int64)
        if self.dropped:
            bits = np.right_shift(bits, self.dropped, out=score)
        bits.clip(self.lowest - 1, self.highest + 1, out=score)
        score -= self.lowest - 2
        if points.group is not None:
            key |= np.left_shift(points.group, self.score_bits, dtype=np.uint64, casting="unsafe")
        key <<= self.row_bits
        key |= numbers

    def rest(self, bits: Array, runs: Array) -> Points:
        """Returns the dropped bits of some scores, with each run of equal keys as a group."""
        return Points(_ordered(bits) & (2**self.dropped - 1), runs)


@cache
def thread_count() -> int:
    """Returns Polars' number of threads. Ask outside a query first, as Polars says 1 inside one."""
    return pl.thread_pool_size()


def _in_threads(function: Callable[..., T], first: Sequence[Any], *more: Sequence[Any]) -> list[T]:
    """Does what `map` does, with a thread for each item."""
    if len(first) == 1:
        return list(map(function, first, *more))
    with ThreadPoolExecutor(len(first)) as threads:
        return list(threads.map(function, first, *more))


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, min(start + BLOCK, size)) for start in range(0, size, BLOCK))


def _numbers(block: slice) -> Array:
    """Numbers a block's rows from 1, which leaves 0 for the cuts."""
    return np.arange(block.start + 1, block.stop + 1, dtype=np.uint64)


def _in_blocks(chunks: Sequence[Points]) -> Iterator[tuple[slice, Points]]:
    """Yields the points a block at a time, each block with its place among them all."""
    start = 0
    for chunk in chunks:
        for block in _blocks(len(chunk.bits)):
            yield slice(start + block.start, start + block.stop), chunk.at(block)
        start += len(chunk.bits)


def _slices(size: int, shortest: int = 0) -> list[slice]:
    """Divides some rows among the threads, in slices that are no shorter than `shortest`."""
    count = max(1, min(thread_count(), size // max(shortest, FEWEST_FOR_THREADS)))
    return [slice(a, b) for a, b in pairwise(size * i // count for i in range(count + 1))]


def _sort(keys: Array, threads: int) -> None:
    """Sorts in place. It halves the keys by value until each thread has a part."""
    parts = [keys]
    while 2 * len(parts) <= min(threads, len(keys) // FEWEST_FOR_THREADS):
        _in_threads(lambda part: part.partition(len(part) // 2), parts)
        parts = [half for part in parts for half in np.split(part, [len(part) // 2])]
    _in_threads(np.ndarray.sort, parts)


def _gathered(values: Array, places: Array, threads: int) -> Array:
    parts = _slices(len(places), len(places) // threads)
    out = np.empty(len(places), values.dtype)
    # With its default mode, `take` would write to a copy of `out` first.
    _in_threads(lambda s: values.take(places[s], out=out[s], mode="clip"), parts)
    return out


def _spread(start: Array, end: Array) -> tuple[Array, Array, Array]:
    """Lists the places from each start to its end, their runs, and the places before each run."""
    sizes = end - start
    before = np.cumsum(sizes) - sizes
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(runs)) + (start - before)[runs], runs, before


def _differs(values: Array) -> Array:
    """Tests whether each value differs from the one before it."""
    return np.concatenate([np.ones(min(len(values), 1), bool), values[1:] != values[:-1]])


def _argsort(points: Points) -> tuple[Array, Points]:
    """Returns the order of some points, of which there is at least one, and the points in it."""
    packing = _Packing.of(points, len(points.bits).bit_length())
    keys = np.empty(len(points.bits), np.uint64)
    for block, part in _in_blocks([points]):
        packing.pack(part, _numbers(block), keys[block])
    _sort(keys, thread_count())
    order = (keys & packing.row_mask).view(np.int64)
    order -= 1
    bits = _gathered(points.bits, order, thread_count())
    keys >>= packing.row_bits
    if packing.dropped:
        shared = np.flatnonzero(keys[1:] == keys[:-1])
        doubtful = keys[shared[bits[shared] != bits[shared + 1]]]
        doubtful = doubtful[_differs(doubtful)]
        if len(doubtful):
            places, runs, _ = _spread(*(keys.searchsorted(doubtful, x) for x in ("left", "right")))
            settled = places[_argsort(packing.rest(bits[places], runs))[0]]
            order[places], bits[places] = order[settled], bits[settled]
    group = None if points.group is None else (keys >> packing.score_bits).astype(np.uint32)
    return order, Points(bits, group)


@dataclass
class Places:
    """This says where each cut's ties `start` and `end` among `size` rows, once they are sorted."""

    start: Array
    end: Array
    size: int
    order: Array | None  # It is kept only on request.
    is_left_out: Array | None = None  # These rows are not among the `size`.

    def settle(self, cuts: Array, is_first: Array, members: Array, finer: "Places") -> None:
        """Corrects the places of some cuts whose keys are those of the rows `members`.

        A run of cuts with one key starts at `is_first`. `finer` has their places among the members.
        """
        at, _, before = _spread(self.start[cuts[is_first]], self.end[cuts[is_first]])
        offset = (self.start[cuts[is_first]] - before)[np.cumsum(is_first) - 1]
        self.start[cuts], self.end[cuts] = finer.start + offset, finer.end + offset
        if self.order is not None:
            self.order[at] = members[finer.order]

    def counts(self) -> tuple[Array, Array]:
        bucket = np.empty(len(self.start), np.int64)
        np.subtract(self.start[1:], self.start[:-1], out=bucket[:-1])
        bucket[-1] = self.size - self.start[-1]
        return np.subtract(self.end, self.start, dtype=np.int64), bucket

    def sums(self, amounts: Array, threads: int) -> tuple[Array, Array]:
        """Adds up the rows' `amounts` as `Tally` does. No sum of weights is a difference."""
        in_order = _gathered(amounts, self.order, threads)  # type: ignore[arg-type]
        if amounts.dtype == bool:  # Counts are exact, so here a difference is safe, and far faster.
            before = np.concatenate([[0], in_order]).cumsum()
            return Places(before[self.start], before[self.end], before[-1], None).counts()
        tied, bucket = self.counts()
        buckets = np.zeros(len(self.start))
        if self.size:
            held = bucket > 0
            buckets[held] = np.add.reduceat(in_order, self.start[held], dtype=np.float64)
        ties = np.where(tied == bucket, buckets, 0.0)
        if len(some := np.flatnonzero((tied > 0) & (tied < bucket))):
            edges = np.stack([self.start[some], self.end[some]], axis=1).ravel()
            ties[some] = np.add.reduceat(in_order, edges, dtype=np.float64)[::2]
        return ties, buckets

    def of_each_row(self, tied: Array, above: Array, out: Array) -> None:
        """Gives each row its cut's value in `tied` if it ties with that cut, or else in `above`."""
        n_tied, bucket = self.counts()
        values = np.repeat(above, bucket)
        some = np.flatnonzero((n_tied > 0) & (tied != above))
        places, runs, _ = _spread(self.start[some], self.end[some])
        values[places] = tied[some][runs]
        out[self.order] = values


class Slice(NamedTuple):
    """These are some rows among which to find the cuts."""

    chunks: list[Points]
    keeps_order: bool
    # Such a row gets the highest key and is then cut off, which costs less than a copy of the rest.
    is_left_out: Array | None = None
    threads: int = 1

    @property
    def size(self) -> int:
        return sum(len(chunk.bits) for chunk in self.chunks)


def _located(cuts: Points, floors: Array, among: Slice) -> Places:
    """Finds sorted cuts among some rows, by sorting both together. The `floors` tie with no row."""
    packing = _Packing.of(cuts, 1)
    if is_numbered := bool(among.keeps_order or packing.dropped):
        packing = _Packing.of(cuts, max(among.size, 1).bit_length())
    keys = _merged(cuts, floors, among, packing, is_numbered)
    mask, n_cuts = packing.row_mask, len(cuts.bits)

    # A cut's key has no row's number, and the key after it shows whether any row may tie with it.
    start: Array = np.empty(n_cuts, np.int32 if len(keys) < 2**31 else np.int64)
    shared = []
    order = np.empty(len(keys) - n_cuts, np.int64) if among.keeps_order else None
    done = 0
    for block in _blocks(len(keys)):
        numbers = (keys[block] & mask).view(np.int64)
        is_cut = numbers == 0
        at = np.flatnonzero(is_cut) + block.start
        shared.append(np.flatnonzero(keys.take(at + 1, mode="clip") <= keys.take(at) | mask) + done)
        start[done : done + len(at)] = at - np.arange(done, done + len(at))
        if order is not None:
            np.subtract(
                numbers[~is_cut], 1, out=order[block.start - done : block.stop - done - len(at)]
            )
        done += len(at)
    places = Places(start, start.copy(), len(keys) - n_cuts, order, among.is_left_out)

    # Cuts with one key lie together, before the rows that have it.
    tied = np.concatenate(shared)
    key = keys[start[tied] + tied]
    first_row, after = (keys.searchsorted(last, "right") for last in (key, key | mask))
    places.end[tied] += after - first_row
    if packing.dropped and (is_doubtful := after > first_row).any():
        doubtful, is_first = tied[is_doubtful], _differs(key[is_doubtful])
        at, runs, _ = _spread(first_row[is_doubtful][is_first], after[is_doubtful][is_first])
        members = (keys[at] & mask).view(np.int64) - 1
        finer = packing.rest(cuts.bits[doubtful], np.cumsum(is_first) - 1)
        bits = _joined([chunk.bits for chunk in among.chunks])[members]
        rest = Slice([packing.rest(bits, runs)], among.keeps_order)
        places.settle(doubtful, is_first, members, _located(finer, NONE, rest))
    return places


def _merged(
    cuts: Points, floors: Array, among: Slice, packing: _Packing, is_numbered: bool
) -> Array:
    """Returns the keys of the cuts and the rows, in order."""
    keys = np.empty(len(cuts.bits) + among.size, np.uint64)
    of_rows = keys[len(cuts.bits) :]
    for block, part in _in_blocks([cuts]):
        packing.pack(part, 0, keys[block])
    keys[floors] &= ~np.uint64(2 ** (packing.score_bits + packing.row_bits) - 1)
    for block, part in _in_blocks(among.chunks):
        packing.pack(part, _numbers(block) if is_numbered else 1, of_rows[block])
        if among.is_left_out is not None:
            of_rows.view(np.int64)[block] |= -among.is_left_out[block].view(np.int8)
    _sort(keys, among.threads)
    n_left_out = 0 if among.is_left_out is None else np.count_nonzero(among.is_left_out)
    return keys[: len(keys) - n_left_out]


@dataclass(frozen=True)
class Cuts:
    """The cuts are the distinct scores of some rows, in order within each group.

    Each group starts with one more cut, its floor, whose bucket holds the rows below all the
    others. A frame of rows has only the column `score` and then, if there are groups, `group`.
    """

    points: Points
    floors: Array  # each floor's index
    first_rows: Array  # the index of a row of each group, if the group has any

    @classmethod
    def of(cls, rows: pl.DataFrame, n_groups: int, keeps_order: bool) -> tuple["Cuts", "Found"]:
        """Returns the cuts of some rows, and their places among those rows."""
        order, points, size = NONE, Points.of(*map(_chunks, rows)), rows.height
        if size and (keeps_order or points.group is not None):
            order, points = _argsort(points)
        elif size:
            points = Points(points.bits.copy())
            _sort(points.bits.view(np.float64), thread_count())
        is_new = _differs(points.bits.view(np.float64))
        if points.group is not None:
            is_new |= _differs(points.group)
        edges = np.flatnonzero(np.append(is_new, True))
        bits, group = points if len(edges) > size else points.at(edges[:-1])
        numbers = np.arange(n_groups, dtype=np.uint32)
        firsts = np.zeros(1, int) if group is None else group.searchsorted(numbers)
        floors = firsts + numbers

        def with_floors(values: Array, at_floors: Any) -> Array:
            return np.insert(values, 0 if group is None else firsts, at_floors)

        # A floor's score is never compared, so it takes one that does not widen the keys.
        bits = with_floors(bits, bits[0] if size else 0)
        points = Points(bits, None if group is None else with_floors(group, numbers))
        first_rows = order.take(edges[firsts], mode="clip") if len(order) else NONE
        edges = with_floors(edges, edges[firsts])
        places = Places(edges[:-1], edges[1:], size, order)
        return cls(points, floors, first_rows), Found([slice(0, size)], [places])

    def frame(self) -> pl.DataFrame:
        """Returns each cut's `score`, `group` and `is_floor`. A floor's score is minus infinity."""
        bits, group = self.points
        score, is_floor = bits.view(np.float64) + 0.0, np.zeros(len(bits), bool)
        score[self.floors], is_floor[self.floors] = -np.inf, True
        frame = pl.DataFrame({"score": score, "is_floor": is_floor})
        return (
            frame if group is None else frame.with_columns(pl.Series("group", group).set_sorted())
        )

    def among(self, rows: pl.DataFrame, is_left_out: pl.Series, keeps_order: bool) -> "Found":
        """Finds the cuts among other rows. They need no common order, so each thread has some."""
        # All the cuts are sorted again with each slice, so a short one would be slow.
        slices = _slices(rows.height, 2 * len(self.points.bits))

        threads = thread_count() // len(slices)
        parts = [
            Slice(Points.in_chunks(rows[s]), keeps_order, is_left_out[s].to_numpy(), threads)
            for s in slices
        ]
        return Found(slices, _in_threads(partial(_located, self.points, self.floors), parts))


@dataclass
class Found:
    """This holds the places of the cuts in each slice of some rows."""

    slices: list[slice]
    places: list[Places]

    def tally(self, amounts: pl.Series | None) -> Tally:
        """Adds up the rows' amounts, or counts the rows."""
        if amounts is None:
            parts = _in_threads(Places.counts, self.places)
        else:
            chunks = [_chunks(amounts[s]) for s in self.slices]
            threads = thread_count() // len(chunks)
            parts = _in_threads(
                lambda places, x: places.sums(_joined(x), threads), self.places, chunks
            )
        return Tally(*(pl.Series(sum(rest, first)) for first, *rest in zip(*parts, strict=True)))

    def of_each_row(
        self, tied: pl.Series, above: pl.Series, others: pl.Series | None = None
    ) -> pl.Series:
        """Gives each row a value of the cut at or below it: from `tied` if the two tie.

        The rows that were left out take the values `others`, in their order.
        """
        at, over, out = tied.to_numpy(), above.to_numpy(), np.empty(self.slices[-1].stop)
        sizes = [
            part.stop - part.start - places.size
            for part, places in zip(self.slices, self.places, strict=True)
        ]
        rest = np.split(NONE if others is None else others.to_numpy(), np.cumsum(sizes)[:-1])

        def fill(part: slice, places: Places, own: Array) -> None:
            places.of_each_row(at, over, out[part])
            if len(own):
                out[part][places.is_left_out] = own

        _in_threads(fill, self.slices, self.places, rest)
        return pl.Series(out)
