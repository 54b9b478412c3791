"""The pause that ends an event, fitted to how this photographer spaces their photos."""

import warnings

import numpy as np

HOUR = 3600
SHORTEST, USUAL, LONGEST = 3 * HOUR, 4 * HOUR, 8 * HOUR
"""An afternoon's lull never ends an event, a night always does, and too few photos get the usual."""
MIN_GAPS = 10
SPREADS = 2.0
"""How many standard deviations above its mean a pause must be to lie outside an event's rhythm."""


def fitted_gap(instants: np.ndarray) -> float:
    """Seconds. Log pauses are a mixture of quick ones, within a moment, and slower ones between moments."""
    pauses = np.diff(instants)
    # Longer pauses are cuts at any threshold, and say nothing of the rhythm inside an event.
    inside = np.log(np.maximum(pauses[pauses < LONGEST], 1.0))
    if len(inside) < MIN_GAPS:
        return USUAL
    from sklearn.mixture import GaussianMixture

    with warnings.catch_warnings(action="ignore"):
        start = np.percentile(inside, [25, 75])[:, None]
        mixture = GaussianMixture(2, means_init=start, init_params="random", reg_covar=0.05, random_state=0)
        mixture.fit(np.sort(inside)[:, None])
    means, spreads = mixture.means_.ravel(), np.sqrt(mixture.covariances_.ravel())
    # A component that itself lies at hours is the pauses between events.
    tails = (means + SPREADS * spreads)[means < np.log(SHORTEST / 2)]
    fitted = np.exp(tails.max()) if len(tails) else LONGEST
    # Whole half hours, so that one more photo seldom moves the cut.
    return float(np.clip(round(fitted / 1800) * 1800, SHORTEST, LONGEST))
