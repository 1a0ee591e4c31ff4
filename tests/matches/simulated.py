"""Simulated games: an Elo model with draws, in which each opening favours X by a random amount."""

import numpy as np
from scipy.optimize import brentq

# The width of the drawing margin and the spread of the openings, in Elo.
MODELS = {"no draws": (0, 0), "drawish": (300, 50), "lopsided openings": (50, 400)}


def pairs(rng, shape, edge, model):
    """A's points in the two games of each pair."""
    margin, spread = MODELS[model]
    lead = edge + rng.normal(0, spread, (*shape, 1)) * [1, -1]
    lead = lead + rng.logistic(0, 400 / np.log(10), lead.shape)
    return (lead > margin) / 2 + (lead > -margin) / 2


def true_share(edge, model):
    margin, spread = MODELS[model]
    openings, weights = np.polynomial.hermite_e.hermegauss(60)
    lead = edge + spread * openings[:, None] + [margin, -margin]
    return np.average((1 / (1 + 10 ** (-lead / 400))).mean(axis=1), weights=weights)


def edge_for(elo, model):
    """The edge in each game that shows as this difference in rating."""
    return brentq(lambda edge: true_share(edge, model) - 1 / (1 + 10 ** (-elo / 400)), -2000, 2000)
