"""One-against-rest logistic regression with C = 1, for all labels in one fit."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

_CERTAIN = 1e30  # the log-odds of a label that every known node has
# The search stops when each weight is within about a hundredth of its own standard error from the optimum.
_STOP = {"gtol": 0.01, "ftol": 0, "maxcor": 4}


def log_odds(features: np.ndarray, truth: np.ndarray, known: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Each tested node's log-odds for each label, as scikit-learn's `LogisticRegression` converges to."""
    examples, has = features[known], truth[known]
    varies, centre = has.any(axis=0) & ~has.all(axis=0), examples.mean(axis=0)
    weights = np.zeros((features.shape[1] + 1, truth.shape[1]), np.float32)
    weights[-1] = np.where(has[0], _CERTAIN, -_CERTAIN)
    if varies.any():
        weights[:, varies] = _fitted(examples - centre, has[:, varies].astype(np.float32))
    return (features[tested] - centre) @ weights[:-1] + weights[-1]


def _fitted(examples: np.ndarray, has: np.ndarray) -> np.ndarray:
    """A column of weights for each label, with the intercept last.

    On the principal axes, and scaled by the first curvature, every label's loss is nearly a round bowl.
    So one L-BFGS search over all labels takes few steps, each of two matrix products.
    """
    variances, axes = np.linalg.eigh(examples.T @ examples)
    design = np.column_stack([examples @ axes, np.ones(len(examples), np.float32)])
    shares, penalised = has.mean(axis=0), (np.arange(design.shape[1]) < len(axes))[:, None]
    scale = (penalised + np.outer(np.append(variances, len(has)), shares * (1 - shares))) ** -0.5
    pull = (design.T @ (has - 0.5)).astype(np.float64)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = (scaled.reshape(scale.shape) * scale).astype(np.float32)
        halves = design @ (weights / 2)
        slopes = np.tanh(halves)
        gradient = design.T @ slopes / 2 - pull + penalised * weights
        # ln cosh(x) = |x| - ln(1 + |tanh x|), which cannot overflow.
        fit = np.sum(abs(halves) - np.log(1 + abs(slopes)), dtype=np.float64)
        rest = np.sum(weights.astype(np.float64) * (penalised * weights / 2 - pull))
        return fit + rest, np.ravel(gradient * scale)

    start = np.where(penalised, 0, logit(shares) / scale)
    found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=_STOP)
    weights = found.x.reshape(scale.shape) * scale
    return np.vstack([axes @ weights[:-1], weights[-1]])
