import random

import numpy as np
import oracle
import pytest

from marlin import InputError, Position
from marlin.book import Book
from marlin.book.format import SCORE_BIAS, encode
from marlin.books.openings import Openings
from marlin.game.geometry import geometry_of
from marlin.position import bitboards


def unfinished_boards(width, height, depth):
    """By ply, every unfinished board, found with the oracle's rules."""
    layers = [{((),) * width}]
    for ply in range(depth):
        player = 1 + ply % 2
        layers.append(
            {
                oracle.drop(board, column, player)
                for board in layers[-1]
                for column in range(width)
                if len(board[column]) < height and not oracle.wins(board, column, player)
            }
        )
    return layers


def all_moves(openings, ply):
    return openings.moves(ply, np.arange(len(openings.layers[ply].slot)))


def book_of(openings, codes, path):
    path.write_bytes(encode(openings.geometry, openings.depth, openings.slots.directory, codes.tobytes()))
    return Book(path)


def test_counts_are_the_published_ones():
    openings = Openings(geometry_of(), 8)
    positions = [Position(moves) for moves in all_moves(openings, 6)]
    assert sum(len({position, position.mirror()}) for position in positions) == 16422  # OEIS A212693
    # Tromp's 8-ply data set: nobody has won, and the next move is neither a win nor a forced block.
    boards = openings.slots.bitboards(openings.layers[8].boards)
    geometry = openings.geometry
    unforced = [
        (mine, occupied)
        for mine, occupied in boards
        if not geometry.playable(occupied)
        & (geometry.threats(mine, occupied) | geometry.threats(mine ^ occupied, occupied))
    ]
    assert len(unforced) == 67557


@pytest.mark.parametrize(("width", "height", "depth"), [(4, 4, 9), (5, 4, 8), (4, 31, 8), (12, 9, 3)])
def test_each_unfinished_position_comes_once(width, height, depth):
    openings = Openings(geometry_of(width, height), depth)
    for ply, expected in enumerate(unfinished_boards(width, height, depth)):
        moves = all_moves(openings, ply)
        boards = [oracle.columns_of(game, width) for game in moves]
        assert sorted(min(b, b[::-1]) for b in boards) == sorted({min(b, b[::-1]) for b in expected})
        layer = openings.layers[ply]
        assert layer.wins_at_once.tolist() == [
            any(len(board[c]) < height and oracle.wins(board, c, 1 + ply % 2) for c in range(width))
            for board in boards
        ]
        assert openings.slots.bitboards(layer.boards) == [
            bitboards(Position(game, width, height))[1:] for game in moves
        ]


@pytest.mark.parametrize(("width", "height", "depth"), [(7, 6, 5), (4, 4, 7), (9, 7, 4), (12, 9, 3)])
def test_lookup_reads_the_slot_that_the_builder_writes(width, height, depth, tmp_path):
    openings = Openings(geometry_of(width, height), depth)
    codes = np.random.default_rng(1).integers(2, 256, openings.slots.count, np.uint8)
    book = book_of(openings, codes, tmp_path / "noise.book")
    for ply, layer in enumerate(openings.layers):
        for moves, code in zip(all_moves(openings, ply), codes[layer.slot].tolist(), strict=True):
            position = Position(moves, width, height)
            assert book.score(*bitboards(position)[1:]) == code - SCORE_BIAS
            assert book.score(*bitboards(position.mirror())[1:]) == code - SCORE_BIAS


def test_a_book_to_the_last_ply_backs_up_to_the_oracle(tmp_path):
    openings = Openings(geometry_of(4, 4), 15)
    codes = openings.blank_codes()
    codes[openings.layers[15].slot] = [oracle.score(m, 4, 4) + SCORE_BIAS for m in all_moves(openings, 15)]
    openings.back_up(codes)
    book, rng = book_of(openings, codes, tmp_path / "4x4.book"), random.Random(2)
    assert book.score(0, 0) == 0  # Tromp: 4x4 is a draw
    for ply in range(6, 15):
        for moves in rng.sample(all_moves(openings, ply), 20):
            assert book.score(*bitboards(Position(moves, 4, 4))[1:]) == oracle.score(moves, 4, 4)


@pytest.mark.parametrize(
    ("size", "depth", "limit"), [((7, 6), 15, 14), ((7, 6), -1, 14), ((7, 6), 10**30, 14), ((4, 4), 16, 15)]
)
def test_a_depth_out_of_range_is_refused_with_the_limit(size, depth, limit):
    with pytest.raises(InputError, match=f"must be 0 to {limit},"):
        Openings(geometry_of(*size), depth)
