// Prints each figure beside its target.

export const percentile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
export const median = (samples) => percentile(samples, 0.5);
export const round = (number) => Number(number.toPrecision(3)).toLocaleString("en");

/** `isMet` is left out for a figure that has no target. */
export function print(what, figure, target, isMet) {
  const verdict = isMet === undefined ? "      " : isMet ? "met   " : "MISSED";
  console.log(`${verdict} ${what}: ${figure}${target ? ` (target: ${target})` : ""}`);
}
