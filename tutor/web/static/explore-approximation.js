import { chart, evenly, explore, written } from "./explorer.js";

const exact = (slope) => 100 * Math.expm1(slope);
const ruleOfThumb = (slope) => 100 * slope;

explore((controls) => {
  const slope = controls.slope.valueAsNumber;
  const plot = chart(
    "chart",
    { low: -1, high: 1, ticks: evenly(-1, 1, 5), label: "slope b" },
    { low: -100, high: 175, ticks: evenly(-100, 150, 6), label: "percent change in the outcome" },
  );
  const ends = [[slope, exact(slope)], [slope, ruleOfThumb(slope)]];
  plot.line("solid", evenly(-1, 1, 60).map((b) => [b, exact(b)]));
  plot.line("dashed", [-1, 1].map((b) => [b, ruleOfThumb(b)]));
  plot.line("gap", ends);
  ends.forEach((end) => plot.dot(...end));
  return {
    slope: written(slope, 2),
    reading:
      `The outcome is multiplied by ${written(Math.exp(slope), 3)}, an exact change of ${written(exact(slope), 2)}%. ` +
      `The rule of thumb says ${written(ruleOfThumb(slope))}%, which is off by ${written(exact(slope) - ruleOfThumb(slope), 2)} percentage points.`,
  };
});
