// A quotation's source, in a panel over the document. The same links also work as pages of their own.

const panel = document.querySelector("#sources");
const showQuoted = () => document.querySelector("#viewer .quoted")?.scrollIntoView({ block: "center" });
let wantedSource;

async function openSource(address) {
  if (!panel.open) {
    panel.querySelector("#about").textContent = selectedCard()?.querySelector(".subject").textContent ?? "";
    panel.querySelector("#viewer").textContent = "Reading the sources";
    panel.showModal();
  }
  const alert = panel.querySelector(".alert");
  [alert.textContent, wantedSource] = ["", address];
  const viewer = await fetched(address, "#viewer").catch((error) => void (alert.textContent = error.message));
  if (!viewer || wantedSource !== address) return;
  panel.querySelector("#viewer").replaceWith(viewer);
  // On a phone, the keyboard would cover the passage.
  if (!isNarrow()) viewer.querySelector("input").focus();
  showQuoted();
}

if (panel) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a.open, #viewer a");
    if (event.target === panel && event.clientX > panel.getBoundingClientRect().right) panel.close();
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openSource(link.href);
  });
  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    openSource(`${panel.dataset.address}?${new URLSearchParams(new FormData(event.target))}`);
  });
  // A search field would take the first Escape for itself.
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    panel.close();
  });
  keys.set("s", () => openSource(selectedCard()?.querySelector("a.open")?.href ?? panel.dataset.address));
} else {
  showQuoted();
}
