// An axis slides from raw to logged through the Box-Cox family of powers, which keeps the points in order.

import { chart, explore, written } from "./explorer.js";

const MODELS = { "0 0": "linear", "0 1": "log-linear", "1 0": "linear-log", "1 1": "log-log" };
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const inWords = (logness) => ({ 0: "raw", 1: "logged" })[logness] ?? `${Math.round(100 * logness)}% of the way to logged`;

function axis({ label, values }, logness) {
  const power = 1 - logness;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const decades = [1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1, 0.1, 0.01, 0.001];
  const ticks = [1, 5, 2, 3, 4, 6, 8, 7].flatMap((digit) => decades.map((decade) => digit * decade));
  return {
    low, high, label,
    ticks: ticks.filter((tick) => low <= tick && tick <= high),
    warp: (value) => (power ? (value ** power - 1) / power : Math.log(value)),
    unwarp: (warped) => (power ? (warped * power + 1) ** (1 / power) : Math.exp(warped)),
  };
}

explore((controls) => {
  const cloud = JSON.parse(controls.cloud.selectedOptions[0].dataset.cloud);
  const [across, up] = [controls.across.valueAsNumber, controls.up.valueAsNumber];
  const [x, y] = [axis(cloud.x, across), axis(cloud.y, up)];
  const [xs, ys] = [cloud.x.values.map(x.warp), cloud.y.values.map(y.warp)];
  const [xMean, yMean] = [mean(xs), mean(ys)];
  const covariance = (as, aMean, bs, bMean) => mean(as.map((a, i) => (a - aMean) * (bs[i] - bMean)));
  const [xx, xy, yy] = [covariance(xs, xMean, xs, xMean), covariance(xs, xMean, ys, yMean), covariance(ys, yMean, ys, yMean)];

  // The line's ends, where it meets the edges of the chart.
  const clamp = (value, { low, high, warp }) => Math.min(Math.max(value, warp(low)), warp(high));
  const heights = [x.low, x.high].map((end) => clamp(yMean + (xy / xx) * (x.warp(end) - xMean), y));
  const plot = chart("chart", x, y);
  cloud.x.values.forEach((value, i) => plot.dot(value, cloud.y.values[i], "case", 3));
  plot.line("dashed", heights.map((height) => [x.unwarp(xMean + (height - yMean) / (xy / xx)), y.unwarp(height)]));

  const model = MODELS[`${across} ${up}`];
  const crowded = (values, { low, high, warp }) => written(100 * mean(values.map((value) => +(value < warp(low) + (warp(high) - warp(low)) / 4))), 0);
  return {
    across: inWords(across),
    up: inWords(up),
    reading:
      (model ? `A straight line on these axes is a ${model} model. ` : "") +
      `As drawn, the correlation is ${written(xy / Math.sqrt(xx * yy), 2)}. ` +
      `Of the points, ${crowded(xs, x)}% lie in the left quarter, and ${crowded(ys, y)}% in the bottom quarter.`,
  };
});
