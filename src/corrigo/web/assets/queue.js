const queue = document.querySelector("#queue");
let known = queue.innerHTML;

function showLocalTimes() {
  for (const time of all("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

function move(way) {
  const links = all(".entries a");
  links[Math.max(0, links.indexOf(document.activeElement) + way)]?.focus();
}

async function refresh() {
  const fresh = document.hidden ? null : await fetched(location.href, "#queue").catch((error) => error);
  // Whoever has declined to sign in again is not asked every two seconds.
  if (fresh?.status === 401) return location.reload();
  if (fresh?.innerHTML && fresh.innerHTML !== known) {
    const focused = document.activeElement.href;
    known = fresh.innerHTML;
    queue.replaceChildren(...fresh.childNodes);
    showLocalTimes();
    all(".entries a")
      .find((link) => link.href === focused)
      ?.focus({ preventScroll: true });
  }
  setTimeout(refresh, 2000);
}

keys.set("j", () => move(1)).set("k", () => move(-1));
keys.set("/", () => document.querySelector(".search input")?.focus());
document.querySelector(".search select")?.addEventListener("change", ({ target }) => target.form.submit());
showLocalTimes();
setTimeout(refresh, 2000);
