"use strict";
// Draws a single chart, with fewer panels to a row and then narrower ones until it fits the screen.
const spec = JSON.parse(document.getElementById("spec").textContent);
const chart = document.getElementById("chart");
const NARROWEST = 110;
const SLACK = 4; // A narrower panel has other ticks, whose labels may stick out further.

async function excess() {
  await vegaEmbed(chart, spec, { renderer: "svg", actions: false });
  return chart.scrollWidth - chart.clientWidth;
}

async function fit(grid) {
  let over = await excess();
  while (over > 0 && grid?.columns > 1) {
    grid.columns -= 1;
    over = await excess();
  }
  if (over <= 0 || !grid) return;
  for (const panel of grid.concat ?? [grid.spec]) {
    if (typeof panel.width === "number") panel.width = Math.max(panel.width - over - SLACK, NARROWEST);
  }
  await excess();
}

fit(spec.concat?.[0]).then(() => (document.body.dataset.ready = ""));
