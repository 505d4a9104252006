// The checks on the input and the sampler, and the buttons that copy text.

const PLOT = { left: 50, top: 8, width: 320, height: 200 };
const SYMBOLS = ["●", "▲", "■", "◆", "▼"];
const SHAPES = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
  "m0 -5l5 9h-10z",
  "m-3.5 -3.5h7v7h-7z",
  "m0 -5l5 5l-5 5l-5 -5z",
  "m0 5l5 -9h-10z",
];
const colourOf = (number) => data.palette[number % data.palette.length];

// A framed plot. `draw` receives the functions from values to x and y.
function chart(study, legend, [xScale, xLabel], [yScale, yLabel], draw) {
  const { left, top, width, height } = PLOT;
  const x = (value) => left + width * xScale.at(value);
  const y = (value) => top + height * (1 - yScale.at(value));
  const text = (attributes, words) =>
    svg("text", { "text-anchor": "middle", ...attributes }, words);
  return html(
    "figure",
    {},
    html("figcaption", {}, data.studies.length > 1 && html("b", {}, study.name), legend),
    svg(
      "svg",
      {
        viewBox: `0 0 ${left + width + 6} ${top + height + 38}`,
        role: "img",
        "aria-label": `${yLabel} by ${xLabel}`,
      },
      svg("rect", { x: left, y: top, width, height, fill: "none", stroke: "#d5d9de" }),
      xScale.ticks.map((tick) => text({ x: x(tick), y: top + height + 15 }, minus(`${tick}`))),
      yScale.ticks.map((tick) =>
        text({ x: left - 5, y: y(tick) + 4, "text-anchor": "end" }, minus(`${tick}`)),
      ),
      text({ x: left + width / 2, y: top + height + 33 }, xLabel),
      text({ transform: `translate(11 ${top + height / 2}) rotate(-90)` }, yLabel),
      draw(x, y),
    ),
  );
}

function componentsChart(study) {
  const { scores, explained, samples, groups, groupNames } = study.components;
  const [first, second] = scores.map((values, at) => [
    scaleOf(values, 6),
    `PC${at + 1} (${format("share", explained[at])} of variance)`,
  ]);
  const legend = groupNames.map((name, group) =>
    html(
      "span",
      {},
      html("span", { style: `color: ${colourOf(group)}` }, `${SYMBOLS[group % 5]}\u00a0`),
      name,
    ),
  );
  if (samples.length < study.samples) {
    legend.push(
      html("span", { class: "quiet" }, `${whole(samples.length)} of ${whole(study.samples)} shown`),
    );
  }
  return chart(study, legend, first, second, (x, y) =>
    samples.map((sample, at) => {
      const d = `M${x(scores[0][at])} ${y(scores[1][at])}${SHAPES[groups[at] % 5]}`;
      return svg("path", { d, fill: colourOf(groups[at]), opacity: 0.8 }, svg("title", {}, sample));
    }),
  );
}

function pValuesChart(study) {
  const counts = study.pValues;
  const flat = counts.reduce((a, b) => a + b) / counts.length;
  return chart(
    study,
    [],
    [scaleOf([0, 1], 6), "Gene p-value"],
    [scaleOf([0, ...counts]), "Genes"],
    (x, y) => [
      ...counts.map((count, at) => {
        const bar = { x: x(at / counts.length), width: x(1 / counts.length) - x(0) - 1 };
        return svg(
          "rect",
          { ...bar, y: y(count), height: y(0) - y(count), fill: "#7d9cb8" },
          svg("title", {}, counted(count, "gene")),
        );
      }),
      svg("line", {
        x1: x(0),
        x2: x(1),
        y1: y(flat),
        y2: y(flat),
        stroke: "#1c2128",
        "stroke-dasharray": "4 3",
      }),
    ],
  );
}

function samplerRow({ name, rhat, ess, mcse, chains }) {
  const scale = scaleOf(chains.flat());
  const traces = chains.map((chain, number) =>
    svg("polyline", {
      points: chain
        .map((value, at) => `${at / (chain.length - 1)},${1 - scale.at(value)}`)
        .join(" "),
      fill: "none",
      stroke: colourOf(number),
      opacity: 0.7,
      "vector-effect": "non-scaling-stroke",
    }),
  );
  const numbers = [format("effect", rhat), format("count", ess), format("small", mcse)];
  return html(
    "tr",
    {},
    html("td", {}, name),
    numbers.map((number) => html("td", { class: "number" }, number)),
    html(
      "td",
      {},
      svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", height: 28 }, traces),
    ),
  );
}

byId("samples")?.append(...data.studies.filter((study) => study.components).map(componentsChart));
byId("p-values")?.append(...data.studies.filter((study) => study.pValues).map(pValuesChart));
byId("sampler")?.tBodies[0].append(...data.parameters.map(samplerRow));

for (const button of document.querySelectorAll("[data-copies]")) {
  button.onclick = () => {
    // Unlike the clipboard API, this also works in a page served without HTTPS.
    getSelection().selectAllChildren(byId(button.dataset.copies));
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C";
  };
}
