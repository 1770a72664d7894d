"use strict";
const { theme, charts, models } = JSON.parse(document.getElementById("figures").textContent);
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const views = {};
const PRINTED_WIDTH = 330;
const inView = () => byId("model")?.selectedOptions[0].dataset.place;

function unpacked(columns) {
  const rows = [];
  for (const [key, column] of Object.entries(columns)) {
    const values = column.texts ? column.at.map((i) => column.texts[i]) : column;
    values.forEach((value, i) => ((rows[i] ??= {})[key] = value));
  }
  return rows;
}

async function draw(name) {
  const spec = charts[name];
  delete charts[name];
  for (const key in spec.datasets) spec.datasets[key] = unpacked(spec.datasets[key]);
  const options = { renderer: "svg", actions: false, config: theme };
  views[name] = (await vegaEmbed(byId(`chart-${name}`), spec, options)).view;
}

// The charts of other models wait until they are wanted.
const drawVisible = () =>
  Promise.all(Object.keys(charts).filter((name) => !byId(`chart-${name}`).closest("[hidden]")).map(draw));

// A hidden chart has no width of its own to follow.
function fit(width) {
  for (const [name, view] of Object.entries(views)) {
    view.width(width ?? (byId(`chart-${name}`).clientWidth || PRINTED_WIDTH)).run();
  }
}

// 2,5 is 2.5, but 1,500 could be either of two numbers.
function typed(text) {
  const plain = /^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text) && !/^[1-9]\d{0,2},\d{3}$/.test(text);
  return plain ? Number(text.replace(",", ".")) : NaN;
}

// Counts and metrics arrive as text from `sweep`. Only the reader's prices are applied here.
function explore() {
  const slider = byId("threshold");
  const prices = [byId("cost-fp"), byId("cost-fn")];
  const amount = (cost) =>
    cost.toLocaleString("en-US", cost < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });
  const current = () => models.find((model) => model.place == inView()) ?? models[0];
  let priced = false;

  function price() {
    const [alarm, miss] = prices.map((input) => typed(input.value.trim()));
    priced = alarm + miss > 0 && alarm + miss < 1e200;
    for (const model of models) {
      const { alarms, misses } = model.values;
      model.costs = alarms.map((_, i) => (priced ? alarm * alarms[i] + miss * misses[i] : 0));
      // Among equal costs the stop that flags fewest wins, as in best_threshold.
      const order = [...alarms.keys()];
      if (!("lower" in slider.dataset)) order.reverse();
      const least = Math.min(...model.costs);
      model.cheapest = order.find((i) => model.costs[i] <= least * (1 + 1e-12));
      model.at ??= model.start ?? model.cheapest;
    }
    const rows = (model) =>
      model.costs.map((cost, i) => ({
        series: model.series,
        threshold: Number(model.texts.threshold[i].replace("∞", "Infinity")),
        x: model.values.flagged_rate[i],
        y: cost,
        cheapest: i === model.cheapest,
      }));
    views.cost.data("costs", priced ? models.flatMap(rows) : []);
    byId("priced").hidden = !priced;
    byId("unpriced").hidden = priced;
  }

  function show() {
    const { series, texts, values, costs, cheapest, at } = current();
    slider.max = costs.length - 1;
    slider.value = at;
    slider.setAttribute("aria-valuetext", texts.threshold[at]);
    for (const cell of all("[data-shows]")) cell.textContent = texts[cell.dataset.shows][at];
    for (const cell of all("[data-names]")) cell.textContent = series;
    byId("cost").textContent = amount(costs[at]);
    byId("least-cost").textContent = amount(costs[cheapest]);
    byId("cheapest").textContent = texts.threshold[cheapest];
    byId("cheapest-share").textContent = texts.flagged_rate[cheapest];

    // Flagging everyone can cost so much that the dip would be too flat to see.
    const trivial = Math.min(costs[0], costs.at(-1));
    const highest = Math.max(...models.flatMap((model) => model.costs));
    const floors = models.map((model) => model.costs[model.cheapest]);
    const needed = 1.1 * Math.max(costs[at], ...floors);
    const ceiling = Math.min(highest, Math.max(2 * trivial, needed)) || 1;
    const low = models.flatMap((model) =>
      model.values.flagged_rate.filter((_, i) => model.costs[i] <= ceiling),
    );
    views.cost.signal("ceiling", ceiling);
    views.cost.signal("reach", Math.min(1.1 * Math.max(...low), 1) || 1);
    const marks = {
      roc: [values.fpr[at], values.recall[at]],
      pr: [values.recall[at], values.precision[at]],
      cost: [values.flagged_rate[at], priced ? costs[at] : null],
    };
    for (const [name, [x, y]] of Object.entries(marks)) {
      views[name].data("marked", y === null ? [] : [{ series, x, y }]);
      if (name === "cost") views.cost.resize(); // Its axis labels change width.
      views[name].run();
    }
  }

  function move(stop) {
    current().at = stop;
    show();
  }

  slider.addEventListener("input", () => move(slider.valueAsNumber));
  byId("to-cheapest").addEventListener("click", () => move(current().cheapest));
  byId("model")?.addEventListener("change", show);
  for (const input of prices) {
    input.addEventListener("input", () => {
      byId("placeholders")?.remove();
      price();
      show();
    });
  }
  price();
  show();
}

async function choose() {
  for (const part of all("[data-model]")) part.hidden = part.dataset.model !== inView();
  await drawVisible();
  fit();
}

function fold() {
  const closed = []; // These were opened only for printing.
  for (const details of all("[data-folded]")) details.open = false;
  for (const details of all("details")) details.addEventListener("toggle", () => closed.length || fit());
  // A dot has no tooltip on paper or under a finger, so its table opens.
  for (const table of all(".groups")) {
    const details = table.closest("details");
    details.parentElement.querySelector(".grid").addEventListener("click", () => (details.open = true));
  }
  addEventListener("beforeprint", () => {
    closed.push(...all("details:not([open])"));
    for (const details of closed) details.open = true;
    fit(PRINTED_WIDTH);
  });
  addEventListener("afterprint", () => {
    for (const details of closed.splice(0)) details.open = false;
    fit();
  });
}

drawVisible().then(() => {
  if (models.length) explore();
  byId("model")?.addEventListener("change", choose);
  fold();
  document.body.dataset.ready = "";
});
