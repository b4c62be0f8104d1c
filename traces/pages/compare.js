// One scheme in software and on each engine.

const engines = Object.entries(data.engines).map(([name, engine]) => ({ ...engine, name }));
const finished = engines.filter((engine) => engine.total);
const operations = [...new Set(finished.flatMap((engine) => Object.keys(engine.operations)))];
const parts = [...new Set(finished.flatMap((engine) => Object.keys(engine.total.parts ?? {})))];
const technologies = new Set(finished.map((engine) => engine.technology).filter(Boolean));
const partColour = colouring(["arithmetic", "hashing", "sampling", "transfer", "packing", "base_conversion"]);
const times = (ratio) => (ratio ? `${short(ratio)}×` : "");
const nameOf = (engine) => (engine.passed ? engine.name : `${engine.name} (failed)`);

function costChart(title, field, format) {
  if (operations.length === 0) return null;
  const groups = operations.map((operation) => ({
    name: operation,
    bars: finished
      .filter((engine) => engine.operations[operation])
      .map((engine) => {
        const cost = engine.operations[operation];
        const software = engine !== engines[0] && engines[0].operations[operation];
        return {
          name: nameOf(engine),
          remark: software ? `(${Math.round((100 * cost[field]) / software[field])}%)` : "",
          parts: parts.map((part) => [part, cost.parts?.[part]?.[field] ?? 0]),
        };
      }),
  }));
  return [legend(parts, partColour), stackedBars(title, groups, format, partColour)];
}

function costTable() {
  const row = (operation, engine, cost) =>
    cost && [
      html("b", {}, engine === finished[0] && operation),
      nameOf(engine),
      time(cost.time_ps),
      energy(cost.energy_fj),
      times(cost.speedup),
      times(cost.arithmetic_speedup),
      ...parts.map((part) => cost.parts?.[part] && share(cost.parts[part].time_ps, cost.time_ps)),
    ];
  const rows = operations.flatMap((name) =>
    finished.map((engine) => row(name, engine, engine.operations[name])),
  );
  if (operations.length > 1) rows.push(...finished.map((engine) => row("total", engine, engine.total)));
  const headings = ["Operation", "Engine", ">Latency", ">Energy", ">Speed-up", ">Exposed"];
  return table([...headings, ...parts.map((part) => `>${part}`)], rows.filter(Boolean));
}

function engineTable() {
  const rows = finished.map((engine) => [
    nameOf(engine),
    time(engine.busy_ps),
    share(engine.assumed_share),
    engine.technology,
  ]);
  return table(["Engine", ">Busy with arithmetic", ">Energy on assumed prices", ">Technology"], rows);
}

showPage(
  "comparison",
  `${data.scheme} in software and on each engine`,
  "The same firmware and host. Every figure covers host, memory, bus and accelerator.",
  engines
    .filter((engine) => !engine.passed)
    .map((engine) => alarm(`${engine.name} failed: ${engine.failure}`)),
  cards(
    finished.map((engine) => [
      engine === engines[0] ? `${nameOf(engine)} (software)` : nameOf(engine),
      time(engine.total.time_ps),
      energy(engine.total.energy_fj) +
        (engine !== engines[0] && engine.total.speedup ? ` · speed-up ${times(engine.total.speedup)}` : ""),
    ]),
  ),
  pair(
    section(
      "Latency",
      "By what the host does or waits for; in brackets, against software.",
      costChart("Latency", "time_ps", time),
    ),
    section(
      "Energy",
      "A job counts with the part that submitted it.",
      costChart("Energy", "energy_fj", energy),
    ),
  ),
  caveats([
    ...(technologies.size > 1
      ? [`Prices of different technologies are compared unscaled: ${[...technologies].join(", ")}.`]
      : []),
    ...Object.entries(data.skipped).map(([name, reason]) => `${name} cannot run ${data.scheme}: ${reason}`),
    ...engines
      .filter((engine) => engine.profile)
      .map((engine) => `${engine.name} is costed with the profile ${engine.profile}`),
    ...engines.filter((engine) => engine.assumes).map((engine) => `${engine.name} assumes ${engine.assumes}`),
    ...engines
      .filter((engine) => engine.extrapolated)
      .map((engine) => `${engine.name} is extrapolated: ${engine.extrapolated}`),
    ...engines.flatMap((engine) => engine.warnings.map((warning) => `${engine.name}: ${warning}`)),
  ]),
  section(
    "Operations",
    "The percentages split each latency. Exposed is the speed-up of transfer and arithmetic alone, " +
      "without the work that hashing hides.",
    costTable(),
  ),
  section(
    "Whole runs",
    "An accelerator's busy time includes its transfers, whether or not the host waits for it.",
    engineTable(),
  ),
);
