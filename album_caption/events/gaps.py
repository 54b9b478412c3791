"""The pause that ends an event, fitted to how this photographer spaces their photos."""

import numpy as np

HOUR = 3600
SHORTEST, USUAL, LONGEST = 3 * HOUR, 4 * HOUR, 8 * HOUR
"""An afternoon's lull never ends an event, a night always does, and too few photos get the usual."""
MIN_GAPS = 10
SPREADS = 2.0
"""How many standard deviations above its mean a pause must be to lie outside an event's rhythm."""
VARIANCE_FLOOR = 0.05
"""Keeps a component from shrinking onto the one pause of an interval timer."""
MAX_ROUNDS, TOLERANCE = 100, 1e-3


def fitted_gap(instants: np.ndarray) -> float:
    """Return the pause, in seconds. Log pauses are a mixture of quick ones within a moment and slower ones between."""
    pauses = np.diff(instants)
    # Longer pauses are cuts at any threshold, and say nothing of the rhythm inside an event.
    inside = np.log(np.maximum(pauses[pauses < LONGEST], 1.0))
    if len(inside) < MIN_GAPS:
        return USUAL
    means, spreads = _two_gaussians(inside)
    # A component that itself lies at hours is the pauses between events.
    tails = (means + SPREADS * spreads)[means < np.log(SHORTEST / 2)]
    fitted = np.exp(tails.max()) if len(tails) else LONGEST
    # Whole half hours, so that one more photo seldom moves the cut.
    return float(np.clip(round(fitted / 1800) * 1800, SHORTEST, LONGEST))


def _two_gaussians(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a mixture by expectation-maximisation, and return its means and standard deviations.

    Importing scikit-learn for this takes as long as reading a thousand photos.
    """
    column = values[:, None]
    weights = np.array([0.5, 0.5])
    means = np.percentile(values, [25, 75])
    variances = np.full(2, values.var() + VARIANCE_FLOOR)
    last_fit = -np.inf
    for _ in range(MAX_ROUNDS):
        log_densities = np.log(weights) - (np.log(variances) + (column - means) ** 2 / variances) / 2
        log_totals = np.logaddexp.reduce(log_densities, axis=1, keepdims=True)
        shares = np.exp(log_densities - log_totals) + 1e-12
        weights = shares.mean(axis=0)
        means = (shares * column).mean(axis=0) / weights
        variances = (shares * (column - means) ** 2).mean(axis=0) / weights + VARIANCE_FLOOR
        if abs(log_totals.mean() - last_fit) < TOLERANCE:
            break
        last_fit = log_totals.mean()
    return means, np.sqrt(variances)
