// What all of the server's pages use. Text only ever enters a page as textContent or as a field's value, and markup
// only as the server made it.

const counted = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const parsed = (html, selector) => new DOMParser().parseFromString(html, "text/html").querySelector(selector);
const failure = (message, more) => Object.assign(new Error(message), more);

// If the sign-in has ended, this asks for a new one and tries again. An error has the answer's `status` and `run`.
async function request(path, options = {}) {
  const response = await fetch(path, options).catch(() => {
    throw failure("The server did not answer. Check that it is running, and try again.");
  });
  if (response.status === 401 && !options.headers?.Authorization) {
    await signInAgain();
    return request(path, options);
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw failure(answer.error ?? `The server answered ${response.status}.`, {
    status: response.status,
    run: answer.run,
  });
}

async function post(path, body, headers = {}) {
  const isFile = body instanceof Blob;
  headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...headers };
  return (await request(path, { method: "POST", headers, body: isFile ? body : JSON.stringify(body) })).json();
}

const fetched = async (path, selector) => parsed(await (await request(path)).text(), selector);

// Shows what goes wrong in the alert within `place`, and keeps a second press from doing the work twice.
async function attempt(place, work) {
  const [alert, button] = [place.querySelector(".alert"), place.querySelector(".primary")];
  if (button.disabled) return;
  [alert.textContent, button.disabled] = ["", true];
  try {
    await work();
  } catch (error) {
    alert.textContent = error.message;
  } finally {
    button.disabled = false;
  }
}

function onSubmit(form, work) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, work);
  });
}

const again = document.querySelector("#again");

function signInAgain() {
  // A server that has come back with a token answers a reload with its own page for that.
  if (!again) return new Promise(() => location.reload());
  if (!again.open) again.showModal();
  again.returnValue = "";
  return new Promise((resolve, reject) => {
    const refused = failure("You are not signed in.", { status: 401 });
    again.addEventListener("close", () => (again.returnValue ? resolve() : reject(refused)), { once: true });
  });
}

const login = document.querySelector("#login");
onSubmit(login, async () => {
  await post("/session", {}, { Authorization: `Bearer ${login.token.value.trim()}` }).catch((error) => {
    throw error.status === 401 ? failure("That token was not accepted.") : error;
  });
  login.reset();
  again ? again.close("signed in") : location.reload();
});

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-close]")) target.closest("dialog").close();
  if (target.id !== "sign-out") return;
  await fetch("/session", { method: "DELETE" });
  location.assign("/");
});

for (const link of all("[data-key]")) keys.set(link.dataset.key, () => link.click());
keys.set("q", () => location.assign("/"));
