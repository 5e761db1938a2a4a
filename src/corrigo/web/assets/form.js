// Every file that is chosen gets a field at once, which tells what became of it. The history keeps the fields for Back.

const form = document.querySelector("#new");
const sources = document.querySelector("#sources");
const documentField = form.querySelector(".for-document");
// Of each field that holds a file: its `text` as the server read it, that text as the text area has `shown` it, which
// turns CRLF into LF, and for a file with pages, sheets or tracked changes its `bytes`. Or its `problem`.
const files = new WeakMap();
let uploads = Promise.resolve();

const parts = (field) => ["input", "textarea", ".remark"].map((selector) => field.querySelector(selector));
const nameOf = (field) => parts(field)[0].value.trim();
const isUntouched = (field) => files.get(field)?.shown === parts(field)[1].value;

function read(field, { withBytes = true } = {}) {
  const [file, name] = [files.get(field), nameOf(field)];
  if (file?.bytes && withBytes && isUntouched(field)) return { name, file: file.bytes };
  // Evidence will count the lines of this text, which are not the file's.
  const suffix = file?.bytes && name ? " (as text)" : "";
  return { text: isUntouched(field) ? file.text : parts(field)[1].value, name: name + suffix || null };
}

function fill(field, name, text, file) {
  const [input, area, remark] = parts(field);
  [input.value, area.value] = [name, text];
  file ? files.set(field, { shown: area.value, ...file }) : files.delete(field);
  remark.textContent = file?.problem ?? file?.remark ?? "";
  field.classList.toggle("refused", Boolean(file?.problem));
  area.readOnly = Boolean(file?.readOnly);
}

function addSource() {
  sources.append(document.querySelector("#source").content.cloneNode(true));
  return sources.lastElementChild;
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf("base64,") + 7));
    reader.readAsDataURL(file);
  });
}

async function upload(field, role, file, before) {
  try {
    const { text, warning, format } = await post(`/upload/${role}?name=${encodeURIComponent(file.name)}`, file);
    const bytes = format ? await base64(file) : null;
    fill(field, file.name, text, { text, bytes, remark: warning, readOnly: role === "document" && format });
  } catch (error) {
    const problem = error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`;
    if (role === "source") return fill(field, file.name, "", { text: "", problem });
    // A document that was there stays.
    fill(field, before.name, before.text, before.file);
    field.querySelector(".remark").textContent = problem;
  }
}

function choseFiles(role, chosen) {
  for (const file of chosen) {
    const isFree = (field) => !files.has(field) && !nameOf(field) && !parts(field)[1].value;
    const field = role === "document" ? documentField : (all(".field", sources).find(isFree) ?? addSource());
    const before = stateOf(field);
    fill(field, file.name, "", { text: "", remark: "Reading the file", readOnly: true, isComing: true });
    uploads = uploads.then(() => upload(field, role, file, before)).then(remember);
  }
  remember();
}

const stateOf = (field) => ({ name: parts(field)[0].value, text: parts(field)[1].value, file: files.get(field) });

function remember() {
  const fields = [documentField, ...all(".field", sources)].map(stateOf);
  const keep = (fields) =>
    history.replaceState({ fields, approve: form.approve.checked, quality: form.quality.value }, "");
  try {
    keep(fields);
  } catch {
    // They are too large for the history, which can still name them.
    keep(
      fields.map(({ name, text, file }) =>
        text || file ? { name, text: "", file: { isComing: true } } : { name, text },
      ),
    );
  }
}

function restore({ fields, approve, quality }) {
  for (const [number, { name, text, file }] of fields.entries()) {
    const lost = { text: "", problem: `${name || "This text"} was not kept. Add it again.` };
    fill(number ? addSource() : documentField, name, text, file?.isComing ? lost : file);
  }
  [form.approve.checked, form.quality.value] = [approve && !form.approve.disabled, quality];
}

// Files that do not fit in one request go as their text, the largest first, if the person agrees.
function body(given) {
  const options = { approve: form.approve.checked, quality: form.quality.value };
  const plain = new Set();
  const made = () => ({
    ...read(documentField),
    ...options,
    sources: given.map((field) => read(field, { withBytes: !plain.has(field) })),
  });
  const size = (field) => files.get(field)?.bytes?.length ?? 0;
  for (const field of given.filter(size).sort((one, other) => size(other) - size(one))) {
    if (new Blob([JSON.stringify(made())]).size > Number(form.dataset.mostBytes)) plain.add(field);
  }
  const names = [...plain].map(nameOf).join(", ");
  if (names && form.dataset.agreed !== names) {
    form.dataset.agreed = names;
    throw new Error(
      `The files are too large to send together. Press again to send ${names} as text, without page numbers.`,
    );
  }
  return made();
}

onSubmit(form, async () => {
  for (let last; last !== uploads;) await (last = uploads);
  const fields = all(".field", sources);
  const refused = fields.filter((field) => field.matches(".refused")).map((field) => nameOf(field) || "a source");
  if (refused.length) throw new Error(`Not read: ${refused.join(", ")}. Remove or replace what could not be read.`);
  const given = fields.filter((field) => parts(field)[1].value.trim());
  const empty = fields.filter((field) => !given.includes(field) && nameOf(field)).map(nameOf);
  if (!parts(documentField)[1].value.trim()) throw new Error("Paste the document, or open its file.");
  if (empty.length) throw new Error(`There is no text in ${empty.join(", ")}. Fill it or remove it.`);
  if (!given.length && "needsSources" in form.dataset) {
    throw new Error("Add a source. Without one there is nothing to check the document against.");
  }
  const made = body(given);
  remember();
  // A file that is added from here on would not be in the run.
  form.inert = true;
  const { id } = await post("/v1/fix?wait=false", made).finally(() => (form.inert = false));
  location.assign(`/runs/${id}`);
});

form.addEventListener("click", ({ target }) => {
  if (target.id === "add") addSource().querySelector("textarea").focus();
  if (!target.matches("[data-remove]")) return;
  const field = target.closest(".field");
  field === documentField ? fill(field, "", "") : field.remove();
  remember();
});

form.addEventListener("change", ({ target }) => {
  if (!target.dataset.role) return remember();
  choseFiles(target.dataset.role, [...target.files]);
  target.value = "";
});

form.addEventListener("input", ({ target }) => {
  const field = target.closest(".refused");
  // What is typed in the place of a file that could not be read is a source like any other.
  if (field && target.matches("textarea")) fill(field, nameOf(field), target.value);
  clearTimeout(form.timer);
  form.timer = setTimeout(remember, 500);
});

if (history.state?.fields) restore(history.state);
if (!sources.children.length) addSource();
