// Laying out what details.py says of one service.

async function unpackDetails({ rank }) {
  const batch = await unpack(data.batches[Math.floor((rank - 1) / data.batchSize)]);
  return batch[(rank - 1) % data.batchSize];
}

// The first items, and the rest behind a click. `show` makes the element for a list of items.
function folded(items, noun, first, show) {
  if (items.length <= first + 2) return show(items);
  const summary = element("summary", counted(items.length - first, `more ${noun}`));
  return [show(items.slice(0, first)), element("details", summary, show(items.slice(first)))];
}

const bullets = (texts) => texts.length && element("ul", texts.map((text) => element("li", text)));
// Text in which `backquotes` mark code.
const prose = (text) => text.split("`").map((piece, index) => (index % 2 ? element("code", piece) : piece));
const section = (title, content) => content && [element("h3", title), content];

function listing(caption, ...content) {
  return element("figure", element("figcaption.path", caption), element("pre", content));
}

function bar(share) {
  const filled = element("span");
  filled.style.width = `${100 * share}%`;
  return element("span.bar", filled);
}

function simpleTable(titles, rows) {
  const head = element("tr", titles.map((title, index) => element(index ? "th.number" : "th", title)));
  const body = rows.map(([name, ...cells]) =>
    element("tr", element("th", name), cells.map((cell) => element("td.number", cell))),
  );
  return rows.length && element("table", element("thead", head), element("tbody", body));
}

function operationGroups(groups) {
  const card = ([name, operations]) =>
    element(
      "div",
      element("dt", name, " ", element("small", counted(operations.length, "operation"))),
      element("dd", folded(operations, "operation", 8, (some) => some.join(", "))),
    );
  return groups.length && folded(groups, "group", 6, (some) => element("dl.split", some.map(card)));
}

function findingCard(finding) {
  const { severity, repeats, snippet, command } = finding;
  const marks = [
    finding.change && badge(finding.change),
    finding.fixable && badge("--fix can mend it", "good"),
  ];
  const repeatLines = repeats.map(([line, message]) => `line ${line}: ${message}`);
  const snippetLines = snippet.split("\n").map((line) => element("div", line || " "));
  return element(
    `section.finding.${severity}`,
    element("p.marks", badge(severity), element("code", finding.rule), marks),
    element("h4", finding.message),
    listing(finding.file, element("span", String(finding.line)), element("code", finding.excerpt)),
    bullets(finding.evidence),
    repeats.length &&
      element("details.repeats", element("summary", `${number(repeats.length)} more like it`), bullets(repeatLines)),
    element("p.advice", element("b", "What to do. "), prose(finding.advice)),
    snippet && listing("To paste", element("code", snippetLines)),
    command && listing(command[0], element("code.command", command[1])),
    operationGroups(finding.groups),
    finding.housekeeping && element("p.housekeeping", element("b", "In every part: "), finding.housekeeping.join(", ")),
  );
}

function duplicatesOf(service) {
  const item = ([rank, note]) => {
    const twin = services[rank - 1];
    const name = twin === service ? element("b", twin.name) : serviceLink(twin);
    return element("li", element("span", name, element("small.path", twin.path)), element("small", note));
  };
  const list = (some) => element("ul.twins", some.map(item));
  return service.group && folded(data.groups[service.group - 1], "duplicate", 8, list);
}

function changeList(changes) {
  const item = ([outcome, rule, text]) => element("li", badge(outcome), " ", element("code", rule), " ", text);
  return element("ul.changed", changes.map(item));
}

function linkList(rows) {
  const item = (row) => element("li", element("span", serviceLink(row), element("small.path", row.path)));
  return rows.length && element("ul.twins", rows.map(item));
}

function analysis(service, { facts, notes, changes, findings, metrics, verdicts }) {
  const fact = ([title, value, remark]) =>
    element("div", element("dt", title), element("dd", value, element("small", remark)));
  const metricRows = metrics.map(([title, value, median, percent, share]) => [
    title,
    element("b", value),
    median,
    [percent, bar(share)],
  ]);
  const verdictRows = verdicts.map(([rule, verdict, probability]) => [
    rule,
    verdict.startsWith("detected") ? element("b", verdict) : verdict,
    probability === null ? "–" : [probability.toFixed(2), bar(probability)],
  ]);
  return [
    element("dl.facts", facts.map(fact)),
    notes.map(([tone, text]) => element(`p.note.${tone}`, text)),
    section("Since the previous audit", changes.length && folded(changes, "violation", 5, changeList)),
    element("h3", findings.length ? counted(findings.length, "finding") : "No findings"),
    findings.map(findingCard),
    section("Against the estate", simpleTable(["Metric", "Here", "Estate's median", "Services with less"], metricRows)),
    section("The five anti-patterns", [
      element("p.remark", "A verdict needs symptoms that show in the contract."),
      simpleTable(["Anti-pattern", "Verdict", "Model's probability"], verdictRows),
    ]),
    section("Its copies and versions", duplicatesOf(service)),
  ];
}

function article(title, path, content) {
  const heading = Object.assign(element("h2", title), { id: "service-name", tabIndex: -1 });
  return element("article", heading, element("p.path.muted", path), content);
}

// A path leads to its own row, to the contracts that import it, or to where its contract has gone.
function rowsAt(path) {
  const own = byPath.get(path);
  const others = importers.get(path) ?? successors.get(path) ?? [];
  const standsAlone = own && !["part", "former"].includes(own.kind);
  if (standsAlone) return { row: own, others: [] };
  return others.length === 1 ? { row: others[0], others: [] } : { row: own, others };
}

async function articleAt(path) {
  const { row, others } = rowsAt(path);
  const isImported = importers.has(path);
  if (!row) {
    const note = isImported ? "This file is part of these contracts." : "These contracts have taken its place.";
    if (!others.length) return missingArticle(path);
    return article(path.split("/").at(-1), path, [element("p.note.info", note), linkList(others)]);
  }
  const detour = isImported ? `${path} is part of this contract.` : `This contract was at ${path}.`;
  const content = row.kind ? fileContent(row) : analysis(row, await unpackDetails(row));
  return article(row.name, row.path, [row.path !== path && element("p.note.info", detour), content, linkList(others)]);
}

function fileContent({ kind, text, lines }) {
  if (kind === "unreadable") return element("p.note.error", `This file could not be read. ${text}`);
  return [element("p.note.info", text), bullets(lines)];
}

function missingArticle(path) {
  const cause = /^service-\d+$/.test(path)
    ? "This link names a service by its rank in an earlier report, and ranks change."
    : "This report has no contract at that path. It may have been moved, removed or excluded.";
  return article("No such service", path, element("p.note.warning", `${cause} Search the table for its name.`));
}
