// Following links, and keeping the page in step with its address. This comes last.

function drawView() {
  const view = readAddress();
  // The first release linked to a service by its rank.
  const [, rankLink] = /^#(service-\d+)$/.exec(location.hash) ?? [];
  drawTable(view);
  drawPanel(view.service ?? rankLink ?? null);
}

function moveTo(target) {
  target.tabIndex = -1;
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}

function follow(link) {
  const wanted = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  const heading = document.getElementById(link.hash.slice(1));
  if (wanted.service) {
    openService(wanted.service, link.closest("#list") ? null : services);
  } else {
    // A link to a section leaves the table as it is. Any other link replaces its filters.
    writeAddress(heading ? { ...readAddress(), section: heading.id } : wanted, {});
    // A count leads to all that it counts.
    if (link.matches(".count")) heading?.querySelector("details")?.setAttribute("open", "");
    moveTo(heading ?? find("#services"));
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']") ?? event.target.closest("#list tbody tr")?.querySelector("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isSelectingText = !link.contains(event.target) && !getSelection().isCollapsed;
  if (isSelectingText) return;
  event.preventDefault();
  follow(link);
});
for (const event of ["viewchange", "popstate", "hashchange"]) addEventListener(event, drawView);

drawView();
// Whoever is sent a filtered list should see it at once. After a reload, the browser restores the place.
const isArrival = performance.getEntriesByType("navigation")[0]?.type === "navigate";
const { service: _, section: sectionId, ...choices } = readAddress();
const start = document.getElementById(sectionId) ?? (Object.keys(choices).length ? find("#services") : null);
if (isArrival) start?.scrollIntoView();
