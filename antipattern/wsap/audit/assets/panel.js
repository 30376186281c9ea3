// The panel in which one service is open.

const dialog = find("#service");
const pageTitle = document.title;
// Previous and Next go through `among`, or else through the table's rows.
const panel = { path: null, among: null };

// Opening the panel is one step in the history, however many services are then read in it.
function openService(path, among = null) {
  panel.among = among;
  changeAddress({ service: path }, dialog.open ? null : { opensPanel: true });
}

function neighbours() {
  const service = byPath.get(panel.path) ?? rowsAt(panel.path).row;
  const among = [panel.among, table.rows, services].find((list) => list?.includes(service)) ?? [];
  return { among, index: among.indexOf(service) };
}

async function drawPanel(path) {
  if (path === panel.path) return;
  panel.path = path;
  if (!path) {
    document.title = pageTitle;
    dialog.close();
    return;
  }
  const { row: service } = rowsAt(path);
  const content = await articleAt(path);
  if (path !== panel.path) return;
  const followedLink = find("#details").contains(document.activeElement);
  find("#details").replaceChildren(content);
  document.title = `${find("#service-name").textContent} · ${pageTitle}`;
  find("#position").textContent = service?.rank ? `Rank ${number(service.rank)} of ${number(services.length)}` : "";
  const { among, index } = neighbours();
  markEnds(dialog, index, among.length);
  if (!dialog.open) dialog.showModal();
  else if (followedLink) find("#service-name").focus();
  dialog.scrollTop = 0;
}

onStep(dialog, (step) => {
  const { among, index } = neighbours();
  if (among[index + step]) openService(among[index + step].path, among);
});
find("#close").addEventListener("click", () => dialog.close());
// The second half of a double click lands on the panel that the first half opened, and must do nothing there.
let wasOpenAtFirstClick = false;
for (const type of ["mousedown", "click"]) {
  addEventListener(
    type,
    (event) => {
      if (type === "mousedown" && event.detail <= 1) wasOpenAtFirstClick = dialog.open;
      if (event.detail > 1 && panel.path && !wasOpenAtFirstClick) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}
// The backdrop lies to the left of the dialog.
dialog.addEventListener("mousedown", (event) => {
  if (event.target === dialog && event.offsetX < 0) dialog.close();
});
dialog.addEventListener("close", () => {
  if (dialog.open) return;
  // A panel that was opened by the address has no link to give the focus back to.
  if (!find("main").contains(document.activeElement)) find("#services").focus({ preventScroll: true });
  if (!panel.path) return;
  if (history.state?.opensPanel) history.back();
  else changeAddress({ service: "" });
});
