const PAGE_SIZE = 25;
const MOST_PRINTED = 1000;
const POINTER_REACH = 14;
const TRUST_BADGES = {
  distrust: ["unreliable", "error"],
  null: ["neutral", ""],
  trust: ["reliable", "good"],
};

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Strings become text nodes, so nothing from a contract is ever read as markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const { columns, rows } = JSON.parse(find("#table").textContent);
const services = rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]])));

// The table

const filters = find("#filters");
const headings = findAll("#list th");
const view = { column: "rank", direction: "ascending", page: 0, sorted: services, shown: services };

const badge = (text, kind) => element("span", `badge ${kind}`, text);
const CELLS = {
  rank: (service) => [number(service.rank)],
  name: (service) => [
    Object.assign(element("a", "", service.name), { href: `#service-${service.rank}` }),
    element("small", "path", service.path),
  ],
  findings: (service) => [
    ...service.faults.map(([rule, severity]) => badge(rule, severity)),
    element("small", "nowrap", service.findings ? `${number(service.findings)} in all` : "no findings"),
  ],
  domain: (service) => [service.domain],
  operations: (service) => [number(service.operations)],
  cohesion: (service) => [service.cohesion?.toFixed(2) ?? "–"],
  trust: (service) => {
    if (service.trust === null) return ["–"];
    const [word, kind] = TRUST_BADGES[service.trustClass];
    return [badge(`${word} ${service.trust.toFixed(2)}`, kind)];
  },
  points: (service) => [service.points.toFixed(1)],
};

function tableRow(service) {
  const cells = headings.map((heading) => {
    const cell = element("td", heading.className, ...CELLS[heading.dataset.column](service));
    cell.dataset.label = heading.textContent;
    return cell;
  });
  return element("tr", "", ...cells);
}

function drawRows(start, count) {
  const total = view.shown.length;
  const drawn = view.shown.slice(start, start + count);
  find("#list tbody").replaceChildren(...drawn.map(tableRow));
  const range = drawn.length < total ? `${number(start + 1)} to ${number(start + drawn.length)} of ` : "";
  const among = total < services.length ? `, out of ${number(services.length)}` : "";
  find("#count").textContent = total
    ? `${range}${number(total)} ${total === 1 ? "service" : "services"}${among}`
    : "No service matches.";
}

// Unlike `disabled`, this leaves the keyboard's focus on the button.
function markEnds(container, index, count) {
  for (const button of container.querySelectorAll("[data-step]")) {
    const target = index + Number(button.dataset.step);
    button.setAttribute("aria-disabled", target < 0 || target >= count);
  }
}

function onStep(container, action) {
  container.addEventListener("click", ({ target }) => {
    if (target.matches("[data-step][aria-disabled=false]")) action(Number(target.dataset.step));
  });
}

function drawPage() {
  const pages = Math.ceil(view.shown.length / PAGE_SIZE);
  drawRows(view.page * PAGE_SIZE, PAGE_SIZE);
  find("#pager").hidden = pages < 2;
  find("#pager span").textContent = `${number(view.page + 1)} of ${number(pages)}`;
  markEnds(find("#pager"), view.page, pages);
}

function isIn(service, state) {
  if (state === "faulty") return service.condition !== "good";
  if (state === "duplicated") return service.duplicated;
  return service.condition === state || service.trustClass === state;
}

function searchText(service) {
  service.text ??= fold([service.name, service.path, service.domain, ...service.rules].join(" "));
  return service.text;
}

function filter() {
  const wanted = Object.fromEntries(new FormData(filters));
  const words = fold(wanted.search).split(/\s+/).filter(Boolean);
  view.shown = view.sorted.filter(
    (service) =>
      (!wanted.show || isIn(service, wanted.show)) &&
      (!wanted.rule || service.rules.includes(wanted.rule)) &&
      ["folder", "domain", "cluster"].every((field) => !wanted[field] || service[field] === wanted[field]) &&
      words.every((word) => searchText(service).includes(word)),
  );
  view.page = 0;
  drawPage();
}

function sort(column, direction) {
  const alphabet = new Intl.Collator("en", { numeric: true });
  const sign = direction === "ascending" ? 1 : -1;
  const compare = (one, other) => {
    // A service without a value comes last, in either direction.
    if (one === null || other === null) return (one === null) - (other === null);
    return sign * (typeof one === "string" ? alphabet.compare(one, other) : one - other);
  };
  const sorted = [...services].sort((one, other) => compare(one[column], other[column]));
  Object.assign(view, { column, direction, sorted });
  for (const heading of headings) {
    heading.setAttribute("aria-sort", heading.dataset.column === column ? direction : "none");
  }
  filter();
}

function filterOnly(field, value) {
  filters.reset();
  filters.elements[field].value = value;
  filter();
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    const { column, first } = heading.dataset;
    const reversed = view.direction === "ascending" ? "descending" : "ascending";
    sort(column, column === view.column ? reversed : first);
  });
}
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
find("#clear").addEventListener("click", () => filterOnly("search", ""));
onStep(find("#pager"), (step) => {
  view.page += step;
  drawPage();
  find("#services").scrollIntoView();
});
addEventListener("beforeprint", () => drawRows(0, MOST_PRINTED));
addEventListener("afterprint", drawPage);

// One service

const dialog = find("#service");
const opened = { service: null, among: services };

// The details were rendered, and escaped, with the rest of the page.
async function unpackDetails(service) {
  const batches = find("#batches");
  const size = Number(batches.dataset.size);
  const packed = atob(batches.children[Math.floor((service.rank - 1) / size)].textContent);
  const bytes = new Response(Uint8Array.from(packed, (character) => character.charCodeAt(0))).body;
  const template = document.createElement("template");
  template.innerHTML = await new Response(bytes.pipeThrough(new DecompressionStream("deflate"))).text();
  return template.content.children[(service.rank - 1) % size];
}

// Previous and Next go through `among`.
async function open(service, among = services) {
  Object.assign(opened, { service, among });
  const details = await unpackDetails(service);
  if (opened.service !== service) return;
  find("#details").replaceChildren(details);
  find("#position").textContent = `Rank ${number(service.rank)} of ${number(services.length)}`;
  markEnds(dialog, among.indexOf(service), among.length);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  history.replaceState(null, "", `#service-${service.rank}`);
}

const serviceAt = (hash) => services[/^#service-(\d+)$/.exec(hash)?.[1] - 1];

function openFromAddress() {
  const service = serviceAt(location.hash);
  if (service) open(service);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a") ?? event.target.closest("#list tbody tr")?.querySelector("a");
  if (link?.dataset.filter) filterOnly(link.dataset.filter, link.dataset.value);
  const service = link && serviceAt(link.hash);
  const selecting = !link?.contains(event.target) && !getSelection().isCollapsed;
  if (service && !selecting && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    open(service, link.closest("#list") ? view.shown : services);
  }
});
onStep(dialog, (step) => {
  const next = opened.among[opened.among.indexOf(opened.service) + step];
  if (next) open(next, opened.among);
});
find("#close").addEventListener("click", () => dialog.close());
// The backdrop lies to the left of the dialog.
dialog.addEventListener("mousedown", (event) => {
  if (event.target === dialog && event.offsetX < 0) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open) history.replaceState(null, "", location.href.split("#")[0]);
});
addEventListener("hashchange", openFromAddress);

// The plots

// The services at the mark that is nearest to the pointer, and where that mark is.
function markAt(plot, event) {
  const box = plot.getBoundingClientRect();
  const scale = box.width / plot.firstElementChild.viewBox.baseVal.width;
  let nearest = { distance: POINTER_REACH, services: [] };
  for (const service of services) {
    const point = service[plot.dataset.column];
    if (!point) continue;
    const [x, y] = [point[0] * scale, point[1] * scale];
    const distance = Math.hypot(box.left + x - event.clientX, box.top + y - event.clientY);
    if (distance < nearest.distance) nearest = { distance, x, y, services: [service] };
    else if (distance === nearest.distance) nearest.services.push(service);
  }
  return nearest;
}

for (const plot of findAll(".plot")) {
  const tip = plot.querySelector(".tip");
  plot.addEventListener("mousemove", (event) => {
    const { x, y, services: [first, ...others] } = markAt(plot, event);
    tip.hidden = !first;
    if (!first) return;
    tip.textContent = others.length ? `${first.name} and ${number(others.length)} more` : first.name;
    const translate = `${(-100 * x) / plot.clientWidth}% -150%`;
    Object.assign(tip.style, { left: `${x}px`, top: `${y}px`, translate });
  });
  plot.addEventListener("mouseleave", () => (tip.hidden = true));
  plot.addEventListener("click", (event) => {
    const here = markAt(plot, event).services;
    if (here.length) open(here[0], here);
  });
}

sort(view.column, view.direction);
openFromAddress();
