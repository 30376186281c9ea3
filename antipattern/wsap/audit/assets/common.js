// What the page's scripts share. audit.html joins them into one module, in which this comes first.

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Control characters, and the overrides that reorder text, are spelled out.
const ACTIVE_CHARACTERS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const printable = (text) =>
  text.replace(ACTIVE_CHARACTERS, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);

// `element("p.note", ...)`. Strings become text nodes, so nothing from a contract is ever read as markup.
// Arrays are flattened, and false, null and empty children are left out.
function element(description, ...children) {
  const [tag, ...classes] = description.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child) made.append(typeof child === "string" ? printable(child) : child);
  }
  return made;
}

const badge = (text, tone = "") => element(`span.badge.${tone}`, text);

const data = JSON.parse(find("#data").textContent);
const services = data.rows.map((row) =>
  Object.fromEntries(data.columns.map((column, index) => [column, row[index]])),
);
// After the services come the files that are no services, and the services that are gone. They have a `kind`.
const allRows = [...services, ...data.others];
const byPath = new Map(allRows.map((row) => [row.path, row]));
const rowsByPath = (entries) => new Map(entries.map(([path, positions]) => [path, positions.map((at) => allRows[at])]));
const importers = rowsByPath(data.imports);
const successors = rowsByPath(data.formerPaths);
for (const [file, rows] of importers) for (const row of rows) (row.imports ??= []).push(file);

function unpack(packed) {
  const bytes = new Response(Uint8Array.from(atob(packed), (character) => character.charCodeAt(0))).body;
  return new Response(bytes.pipeThrough(new DecompressionStream("deflate"))).json();
}

// A line may break after a slash, or between the words of a long name, before it must break inside a word.
const breakable = (text) => text.split(/(?<=[/_])|(?<=\p{Ll})(?=\p{Lu})/u).map((piece) => [piece, element("wbr")]);

function serviceLink(service) {
  const link = element("a", breakable(service.name));
  link.href = `#${new URLSearchParams({ service: service.path })}`;
  return link;
}

// Previous and Next buttons. Unlike `disabled`, aria-disabled leaves the keyboard's focus on them.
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

// The address holds all that the reader has chosen, as in #rule=chatty&sort=name&page=2&service=a/b.wsdl.
// So Back, a reload and a link that is sent round all give the same view.
// A section alone is a plain anchor, as in #changes.
function readAddress() {
  const hash = location.hash.slice(1);
  if (document.getElementById(hash)) return { section: hash };
  return Object.fromEntries([...new URLSearchParams(hash)].filter(([, value]) => value));
}

// With `step`, the change is one that Back undoes.
function writeAddress(view, step = null) {
  const query = String(new URLSearchParams(Object.entries(view).filter(([, value]) => value)));
  const address = `${location.href.split("#")[0]}#${query.replace(/^section=([^&]*)$/, "$1")}`.replace(/#$/, "");
  if (step) history.pushState(step, "", address);
  else history.replaceState(history.state, "", address);
  dispatchEvent(new Event("viewchange"));
}

const changeAddress = (changes, step) => writeAddress({ ...readAddress(), ...changes }, step);
