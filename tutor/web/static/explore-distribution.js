// Log-normal incomes, in thousands of dollars. The axes stay put, so that what moves is the distribution.

import { chart, evenly, explore, written } from "./explorer.js";

const BARS = 30;
const RAW = { low: 0, high: 150, ticks: evenly(0, 150, 4), label: "income (thousands of dollars)" };
const LOGGED = { low: 0, high: 7.5, ticks: evenly(0, 7, 8), label: "natural log of income" };

function histogram(id, axis, density, median, mean) {
  const edges = evenly(axis.low, axis.high, BARS + 1);
  const heights = edges.slice(1).map((to, i) => evenly(edges[i] + 1e-9, to, 9).reduce((sum, at) => sum + density(at), 0));
  const tallest = Math.max(...heights);
  const plot = chart(id, axis, { low: 0, high: tallest, ticks: [], label: "" });
  heights.forEach((height, i) => plot.bar(edges[i], edges[i + 1], height));
  plot.line("solid", [[median, 0], [median, tallest]]);
  plot.line("dashed", [[mean, 0], [mean, tallest]]);
}

explore((controls) => {
  const [spread, median] = [controls.spread.valueAsNumber, controls.median.valueAsNumber];
  const [centre, mean] = [Math.log(median), median * Math.exp(spread ** 2 / 2)];
  const bell = (log) => Math.exp(-(((log - centre) / spread) ** 2) / 2);
  histogram("raw", RAW, (income) => bell(Math.log(income)) / income, median, mean);
  histogram("logged", LOGGED, bell, centre, centre);
  return {
    spread: `SD ${written(spread, 2)}`,
    median: `$${median},000`,
    reading:
      `The mean income is $${written(1000 * mean, 0)}, which is ${written(100 * (mean / median - 1))}% above the median. ` +
      `The logs are symmetric: their mean and their median are both ${written(centre, 2)}.`,
  };
});
