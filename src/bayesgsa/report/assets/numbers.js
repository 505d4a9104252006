// A number as it is shown, rounded once. These are the rules of rounding.py.

const whole = (value) => (+value.toFixed(0) || 0).toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const minus = (text) => text.replaceAll("-", "−");

function significant(value, digits) {
  if (Math.abs(value) >= 100) return whole(value);
  const rounded = +value.toPrecision(digits);
  return value !== 0 && Math.abs(value) < 0.001 ? rounded.toExponential() : `${rounded}`;
}
const FORMATS = {
  count: whole,
  small: (value) => (value === 0 ? "~0" : significant(value, 2)),
  number: (value) => significant(value, 3),
  effect: (value) => (+value.toFixed(2)).toFixed(2),
  probability: (value) => (value > 0.99 ? ">0.99" : value < 0.01 ? "<0.01" : value.toFixed(2)),
  share: (value) => `${Math.round(100 * value.toFixed(2))}%`,
};
function format(kind, value) {
  if (typeof value === "string") return value;
  return Number.isFinite(value) ? minus(FORMATS[kind](value)) : "–";
}
const withSign = (value) => format("effect", value).replace(/^\d/, "+$&");
const foldWords = (log2) =>
  Number.isFinite(log2) ? `${withSign(log2)} (×${format("number", 2 ** log2)})` : "–";

const estimate = (measure, at) => [measure.value[at], measure.low?.[at], measure.high?.[at]];
function estimateWords([value, low, high], kind = "number") {
  const words = (number) => format(kind, number);
  return Number.isFinite(low) ? `${words(value)} (${words(low)} to ${words(high)})` : words(value);
}
const axisLabel = (measure) => measure.label + (measure.low ? ", with 95% interval" : "");
