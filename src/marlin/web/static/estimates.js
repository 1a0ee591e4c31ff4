// Estimates in words. One is the mover's expected share of the point, and always bears a ≈ or the word.

export const percent = (estimate) => `${Math.round(100 * estimate)}%`;

export const ESTIMATE_KEY = "≈ marks an estimate of the mover's chances.";

/** The column with the highest estimate, as {column, estimate}. Null if none has one. */
export function highestOf(estimates = []) {
  const estimate = Math.max(...estimates);
  return estimate > 0 ? { column: estimates.indexOf(estimate) + 1, estimate } : null;
}
