// The table of services: its filters, its order and its pages.

const PAGE_SIZE = 25;
const MOST_PRINTED = 1000;
const TRUST_TONES = { unreliable: "error", reliable: "good" };
// What the caption calls a row that is no service, and its badge.
const KINDS = {
  unreadable: ["unreadable file", "could not be read", "error"],
  schema: ["schema", "schema"],
  part: ["imported file", "imported"],
  former: ["former service", "gone"],
};

const filters = find("#filters");
const fields = [...filters.elements].filter((field) => field.name);
const headings = findAll("#list th");
const table = { drawn: null, heading: null, order: null, page: 1, rows: [], view: {}, words: [] };
const reasons = unpack(data.reasons);
const keptClusters = new Map(data.keptClusters);

const CELLS = {
  rank: (service) => number(service.rank),
  name: (service) => [serviceLink(service), element("small.path", breakable(service.path))],
  findings: (service) => [
    service.faults.map(([rule, severity]) => badge(rule, severity)),
    element("small.nowrap", service.findings ? `${number(service.findings)} in all` : "no findings"),
    whyListed(service),
  ],
  domain: (service) => service.domain,
  operations: (service) => number(service.operations),
  cohesion: (service) => service.cohesion?.toFixed(2) ?? "–",
  trust: ({ trust, trustWord }) =>
    trustWord ? badge(`${trustWord} ${trust.toFixed(2)}`, TRUST_TONES[trustWord]) : "–",
  points: (service) => service.points.toFixed(1),
};
const FILE_CELLS = {
  name: CELLS.name,
  findings: (row) => [badge(...KINDS[row.kind].slice(1)), element("small.why", row.text), whyListed(row)],
};

// What makes a row fit the filters, where its cells do not show that.
function whyListed(row) {
  const why = element("small.why");
  const unseen = table.words.filter((word) => !searchText(row).includes(word));
  const file = unseen.length && row.imports.find((path) => searchable(path).includes(unseen[0]));
  reasons.then((all) => {
    const [states, rules] = all[row.rank - 1] ?? [{}, {}];
    const texts = new Set([rules[table.view.rule], states[table.view.show], file && `Imports ${file}`]);
    why.append(...[...texts].filter(Boolean).map((text) => element("span", text)));
  });
  return why;
}

function tableRow(service) {
  const cells = headings.map(({ className, dataset }) => {
    const content = (service.kind ? FILE_CELLS : CELLS)[dataset.column];
    const cell = Object.assign(element("td", content?.(service)), { className });
    cell.dataset.label = dataset.label;
    return cell;
  });
  return element("tr", cells);
}

function caption(start, count) {
  const ofKind = (kind) => table.rows.filter((row) => row.kind === kind).length;
  const found = ofKind(undefined);
  if (!table.rows.length) return "No service matches.";
  const range = count < table.rows.length ? `${number(start + 1)} to ${number(start + count)} of ` : "";
  const others = Object.entries(KINDS).map(([kind, [noun]]) => ofKind(kind) && counted(ofKind(kind), noun));
  const kinds = [found && counted(found, "service"), ...others].filter(Boolean);
  const inWords = new Intl.ListFormat("en-GB").format(kinds);
  if (kinds.length > 1) return `${range}${counted(table.rows.length, "row")}: ${inWords}`;
  return range + inWords + (found && found < services.length ? `, out of ${number(services.length)}` : "");
}

// The controls are not printed, so this says what they hold.
function choicesInWords() {
  const chosen = fields
    .filter((field) => field.value)
    .map((field) => `${field.getAttribute("aria-label")}: ${field.selectedOptions?.[0].text ?? field.value}.`);
  return [...chosen, `Sorted by ${table.heading.dataset.label.toLowerCase()}, ${table.order}.`].join(" ");
}

function drawRows(start, most) {
  const rows = table.rows.slice(start, start + most);
  find("#list tbody").replaceChildren(...rows.map(tableRow));
  find("#count").textContent = caption(start, rows.length);
  find("#choices").textContent = choicesInWords();
}

function drawPage() {
  const pages = Math.max(1, Math.ceil(table.rows.length / PAGE_SIZE));
  table.page = Math.min(Math.max(1, table.page), pages);
  drawRows((table.page - 1) * PAGE_SIZE, PAGE_SIZE);
  find("#pager").hidden = pages < 2;
  find("#pager span").textContent = `${number(table.page)} of ${number(pages)}`;
  markEnds(find("#pager"), table.page - 1, pages);
}

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchText(service) {
  const { name, otherNames, path, domain, rules } = service;
  const broken = rules.filter((rule) => !rule.includes(":"));
  service.searchText ??= searchable([name, otherNames, path, domain, ...broken].join(" "));
  return service.searchText;
}

const importsText = (row) => (row.importsText ??= searchable((row.imports ?? []).join(" ")));

// A row that is no service is listed only when it is looked for. An imported file is found through its contracts.
function isSought(row, view, words) {
  if (!row.kind || view.show) return true;
  if (words.length) return !importers.get(row.path)?.length || row.kind !== "part";
  return row.kind === "unreadable" && Boolean(view.folder);
}

function filtered(view, words) {
  return allRows.filter(
    (row) =>
      isSought(row, view, words) &&
      (!view.show || row.states.includes(view.show)) &&
      (!view.rule || row.rules.includes(view.rule)) &&
      ["folder", "domain", "cluster"].every((field) => !view[field] || row[field] === view[field]) &&
      words.every((word) => searchText(row).includes(word) || importsText(row).includes(word)),
  );
}

function sorted(rows, column, order) {
  const alphabet = new Intl.Collator("en", { numeric: true });
  const sign = order === "ascending" ? 1 : -1;
  return rows.sort(({ [column]: one = null }, { [column]: other = null }) => {
    // A row without a value comes last, in either order.
    if (one === null || other === null) return (one === null) - (other === null);
    return sign * (typeof one === "string" ? alphabet.compare(one, other) : one - other);
  });
}

function showChoice(field, value) {
  // A link made for an earlier report may name a folder or a rule that this one lacks.
  if (field.options && ![...field.options].some((option) => option.value === value)) {
    field.add(new Option(`${value} (not in this report)`, value));
  }
  if (field.value !== value) field.value = value;
}

function drawTable({ service, section, ...view }) {
  // Earlier releases linked to a cluster by its number, which holds only while the clusters are kept.
  if (keptClusters.has(view.cluster)) view.cluster = keptClusters.get(view.cluster);
  // Rows that stay in place keep the keyboard's focus while a service is open.
  if (table.drawn === JSON.stringify(view)) return;
  const heading = headings.find(({ dataset }) => dataset.column === view.sort) ?? headings[0];
  const order = ["ascending", "descending"].includes(view.order) ? view.order : heading.dataset.first;
  const words = searchable(view.search ?? "").split(/\s+/).filter(Boolean);
  const rows = sorted(filtered(view, words), heading.dataset.column, order);
  Object.assign(table, { view, words });
  Object.assign(table, { drawn: JSON.stringify(view), heading, order, rows, page: parseInt(view.page) || 1 });
  for (const field of fields) showChoice(field, view[field.name] ?? "");
  for (const other of headings) other.setAttribute("aria-sort", other === heading ? order : "none");
  drawPage();
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    const reversed = table.order === "ascending" ? "descending" : "ascending";
    const order = heading === table.heading ? reversed : heading.dataset.first;
    changeAddress({ sort: heading.dataset.column, order, page: "", section: "" });
  });
}
filters.addEventListener("input", ({ target }) =>
  changeAddress({ [target.name]: target.value, page: "", section: "" }),
);
filters.addEventListener("submit", (event) => event.preventDefault());
find("#clear").addEventListener("click", () => {
  const { sort, order } = readAddress();
  writeAddress({ sort, order });
});
onStep(find("#pager"), (step) => {
  changeAddress({ page: table.page + step, section: "" });
  find("#services").scrollIntoView();
  find("#list tbody a").focus({ preventScroll: true });
});
addEventListener("beforeprint", () => drawRows(0, MOST_PRINTED));
addEventListener("afterprint", drawPage);
