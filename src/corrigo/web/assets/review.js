// What a person can do on a card: choose among its edits, dismiss its findings, and flag or rewrite its sentence.

const DONE = {
  rewrite: "rewritten",
  reword: "reworded",
  flag: "flagged",
  dismiss: "dismissed",
  accept: "accepted",
  reject: "rejected",
};

const editKey = (edit) => `edit ${edit.dataset.edit}`;
const ownKey = (card, action) => `${action} ${card.dataset.at}`;
const actionOf = (edit) => choices.get(editKey(edit))?.action;
const isApplied = (edit) => edit.classList.contains("applied");
const isTaken = (edit) => ["accept", "reword"].includes(actionOf(edit));
const isRewritten = (card) => choices.has(ownKey(card, "rewrite"));
const currentEdit = () => selectedCard()?.querySelector(".edit.current");
const editKeys = (card) => all(".edit", card).map(editKey);
const dismissKeys = (card) => all("[data-dismiss]", card).map((button) => button.dataset.dismiss);
const keysOf = (card) => [
  ...new Set([...editKeys(card), ...dismissKeys(card), ownKey(card, "rewrite"), ownKey(card, "flag")]),
];
const takenBack = (keys) => keys.map((key) => [key, null]);
const offersFor = (card, finding) => all(`.edit[data-finding="${finding}"]`, card);
const cardOf = new Map(all(".card").flatMap((card) => keysOf(card).map((key) => [key, card])));
let [editor, errorsBefore] = [null, 0];

function spanOf(card) {
  const [start, end] = card.dataset.at.split("-").map(Number);
  return { start, end };
}

// The errors that would fail the text, as far as that can be told before it is checked again.
function openErrors() {
  const standing = (selector) => all(selector).filter((each) => !isRewritten(each.closest(".card")));
  const findings = standing("[data-dismiss][data-error]").filter((button) => {
    const key = button.dataset.dismiss;
    return !choices.has(key) && !offersFor(button.closest(".card"), key.split(" ")[1]).some(isTaken);
  });
  const back = standing(".edit.applied[data-error]").filter((edit) => actionOf(edit) === "reject");
  const flags = [...choices].filter(
    ([key, { action }]) => action === "flag" && !(cardOf.has(key) && isRewritten(cardOf.get(key))),
  );
  return findings.length + back.length + flags.length;
}

// What the choice under a key does, in a word.
function outcomeOf(key) {
  const [{ action, text }, card] = [choices.get(key), cardOf.get(key)];
  if (action === "rewrite" && !text.trim()) return "removed";
  const edit = card?.dataset.at && all(".edit.offered", card).find((each) => editKey(each) === key);
  if (!edit || !isTaken(edit)) return DONE[action];
  const [change, { start, end }] = [JSON.parse(edit.dataset.change), spanOf(card)];
  return !(text ?? change.new).trim() && change.start <= start && end <= change.end ? "removed" : DONE[action];
}

function lineOf(key, card) {
  const [{ action, text, reason }, outcome] = [choices.get(key), outcomeOf(key)];
  if (outcome === "removed") return "You removed this.";
  if (typeof text === "string") return text.trim() ? `Your wording: ${text}` : "You removed those words.";
  if (!["accept", "reject"].includes(action)) return `You ${outcome} this${reason ? `: ${reason}` : "."}`;
  // Of several edits, the card's head does not tell which was taken.
  const edits = all(".edit", card);
  const title = edits.find((edit) => editKey(edit) === key).querySelector("b").textContent;
  return action === "accept" && edits.length > 1 && `You accepted: ${title}.`;
}

function draw(card) {
  const made = keysOf(card).filter((key) => choices.has(key));
  const outcomes = made.map(outcomeOf);
  card.querySelector(".choice").textContent =
    ["removed", ...Object.values(DONE)].find((each) => outcomes.includes(each)) ?? "";
  card.classList.toggle("chosen", made.length > 0);
  card.classList.toggle("rewritten", isRewritten(card));
  for (const button of all("[data-action]", card)) {
    const action = actionOf(button.closest(".edit"));
    button.ariaPressed = button.dataset.action === (action === "dismiss" ? "reject" : action);
  }
  const lines = made.map((key) => lineOf(key, card)).filter(Boolean);
  if (all(".edit.applied[data-error]", card).some((edit) => actionOf(edit) === "reject")) {
    lines.push("Without the edit the error comes back. If the text was right, dismiss it.");
  }
  const paragraphs = lines.map((line) =>
    Object.assign(document.createElement("p"), { textContent: line, dir: "auto" }),
  );
  card.querySelector(".own").replaceChildren(...paragraphs);
}

// To take one offer is to leave the others for that fault, and to agree that it is one.
function editChoice(edit, action, text) {
  const [card, { finding }] = [edit.closest(".card"), edit.dataset];
  const rivals =
    finding && action !== "reject"
      ? [...offersFor(card, finding).filter(isTaken).map(editKey), `finding ${finding}`]
      : [];
  return [...takenBack(rivals), [editKey(edit), { edit: Number(edit.dataset.edit), action, text }]];
}

function act(edit, action) {
  if (action === "reword") return reword(edit);
  // To accept what one has just worded is to keep that wording.
  if (action === "accept" && editor?.isWording) return closeEditor();
  closeEditor();
  if (isRewritten(edit.closest(".card")) || (action === "accept" && actionOf(edit) === "reword")) return;
  if (action === "reject" && actionOf(edit) === "dismiss") return;
  choose(editChoice(edit, action));
}

// The sentence as the choices on its card leave it. Offsets count code points.
function wordingOf(card) {
  const [characters, { start, end }] = [[...JSON.parse(card.dataset.text)], spanOf(card)];
  const changes = all(".edit", card).map((edit) => ({ edit, ...JSON.parse(edit.dataset.change) }));
  for (const change of changes.sort((one, other) => other.start - one.start)) {
    const { action, text } = choices.get(editKey(change.edit)) ?? {};
    const isPart = start <= change.start && change.end <= end && change.end - change.start < end - start;
    const words = { accept: change.new, reword: text }[action] ?? (isApplied(change.edit) ? change.old : null);
    if (action && isPart && words !== null) characters.splice(change.start - start, change.end - change.start, words);
  }
  return characters.join("");
}

// An edit that only cuts or adds has no words to change, so there the whole sentence is reworded.
function reword(edit) {
  const [card, change] = [edit.closest(".card"), JSON.parse(edit.dataset.change)];
  if (card.dataset.at && (isRewritten(card) || !change.old || !/[\p{L}\p{N}]/u.test(change.new))) return rewrite(card);
  const text = choices.get(editKey(edit))?.text ?? (change.new || change.old.trim());
  const make = (words) => (words === change.new ? editChoice(edit, "accept") : editChoice(edit, "reword", words));
  openEditor(card, `Your words in the place of “${change.old.trim()}”`, text, make, {
    isWording: true,
    place: edit,
    selected: true,
  });
}

function rewrite(card) {
  const key = ownKey(card, "rewrite");
  // A text area turns every line end into LF.
  const isSame = (text) => text === JSON.parse(card.dataset.text).replace(/\r\n?/g, "\n");
  const make = (text) => [
    ...takenBack(isSame(text) ? editKeys(card) : [...editKeys(card), ...dismissKeys(card)]),
    [key, isSame(text) ? null : { action: "rewrite", at: spanOf(card), text }],
  ];
  openEditor(card, "Your wording", choices.get(key)?.text ?? wordingOf(card), make, { isWording: true });
}

function dismiss(button) {
  const [card, key] = [button.closest(".card"), button.dataset.dismiss];
  const [subject, number] = key.split(" ");
  const offers = subject === "finding" ? offersFor(card, number).map(editKey) : [];
  const make = (reason) =>
    reason.trim() && [...takenBack(offers), [key, { action: "dismiss", [subject]: Number(number), reason }]];
  const reason = choices.get(key)?.reason ?? sessionStorage.getItem("reason") ?? "";
  openEditor(card, "Why is this no fault?", reason, make, { hasReasons: true, selected: true });
}

function flag(card) {
  const key = ownKey(card, "flag");
  const make = (reason) => [[key, { action: "flag", at: spanOf(card), reason: reason.trim() || null }]];
  openEditor(card, "What is wrong with it?", choices.get(key)?.reason ?? "", make, {});
}

// `make` gives the choices that a text stands for. They count as it is typed, so that nothing typed is lost.
function openEditor(card, title, text, make, { isWording, hasReasons, place, selected }) {
  closeEditor();
  const box = document.querySelector("#editor").content.firstElementChild.cloneNode(true);
  const [area, before] = [box.querySelector("textarea"), keysOf(card).map((key) => [key, choices.get(key) ?? null])];
  editor = { box, card, area, make, before, isWording, hasReasons };
  [box.querySelector("label span").textContent, area.value] = [title, text];
  box.querySelector(".reasons").hidden = !hasReasons;
  box.querySelector("[data-keep]").firstChild.textContent = isWording
    ? "Accept wording"
    : hasReasons
      ? "Dismiss"
      : "Flag";
  (place ?? card.querySelector(".overrule")).append(box);
  const fit = () => (area.style.height = `${Math.max(area.scrollHeight + 2, area.offsetHeight)}px`);
  area.oninput = () => (fit(), choose(make(area.value) || before, TYPING_PAUSE));
  box.onkeydown = (event) => {
    if (event.key === "Escape") dropEditor();
    else if (event.key === "Enter" && event.target === area && !event.shiftKey && !event.isComposing) keepEditor();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  fit();
  if (!(hasReasons && isNarrow())) area.focus({ preventScroll: true });
  if (selected) area.setSelectionRange(0, text.length);
  box.scrollIntoView({ block: "nearest" });
}

function closeEditor() {
  editor?.box.remove();
  editor = null;
}

function keepEditor() {
  const { make, area, card, hasReasons } = editor;
  const made = make(area.value);
  if (!made) return notify("Give a reason, or pick one.");
  if (hasReasons) sessionStorage.setItem("reason", area.value);
  choose(made);
  closeEditor();
  if (!hasReasons || !openDismissal(card)) advance();
}

function dropEditor() {
  choose(editor.before);
  closeEditor();
}

const openDismissal = (card) => all("[data-dismiss]", card).find((button) => !choices.has(button.dataset.dismiss));

function makeCurrent(edit) {
  for (const other of all(".edit.current")) other.classList.remove("current");
  edit?.classList.add("current");
}

// To the card's next edit that is still open, or else to the next card. A sentence that was picked stays.
function advance() {
  const card = selectedCard();
  if (card.classList.contains("quiet")) return;
  const edits = isRewritten(card) ? [] : all(".edit", card);
  const isSettled = ({ dataset: { finding } }) =>
    finding && (choices.has(`finding ${finding}`) || offersFor(card, finding).some(isTaken));
  const next = edits.slice(edits.indexOf(currentEdit()) + 1).find((edit) => !isSettled(edit) && !actionOf(edit));
  if (next) makeCurrent(next);
  else if (!step(1)) notify("That was the last one. Approve the run when you are ready.");
  if (!isNarrow()) currentEdit()?.scrollIntoView({ block: "nearest" });
}

function actByKey(action) {
  const [card, edit] = [selectedCard(), currentEdit()];
  if (!card) return;
  if (action === "reword") return edit ? reword(edit) : card.dataset.at && rewrite(card);
  if (edit) act(edit, action);
  advance();
}

function undo(card) {
  closeEditor();
  choose(takenBack(keysOf(card)));
  makeCurrent(card.querySelector(".edit"));
}

function otherEdit() {
  const edits = all(".edit", selectedCard() ?? document.head);
  makeCurrent(edits[(edits.indexOf(currentEdit()) + 1) % edits.length]);
}

// The headline is the check's own until choices change the number of errors. None is loaded yet at this point.
const headline = document.querySelector(".outcome b");
const [checksHeadline, errorsFound] = [headline.textContent, openErrors()];

document.addEventListener("choices", ({ detail: changed }) => {
  new Set(changed.map((key) => cardOf.get(key)).filter(Boolean)).forEach(draw);
  const errors = openErrors();
  if (errorsBefore && !errors) notify("No errors are left. You can approve now, or go on through the doubts.");
  errorsBefore = errors;
  const afterChoices = `${counted(errors, "error")} left after your choices. The check found ${errorsFound}.`;
  headline.textContent = errors === errorsFound ? checksHeadline : afterChoices;
  const left = choices.size ? `${counted(errors, "error")} left` : "";
  document.querySelector("#saved").textContent = [left, savedState].filter(Boolean).join(" · ");
});

document.addEventListener("chosen", ({ target }) => {
  closeEditor();
  makeCurrent(target.matches(".card") ? target.querySelector(".edit") : null);
});

document.addEventListener("click", ({ target }) => {
  const [card, edit, button] = [".card", ".edit", "button"].map((selector) => target.closest(selector));
  if (edit) makeCurrent(edit);
  if (!card || !button) return;
  const { action, overrule } = button.dataset;
  if (action) act(edit, action);
  if (overrule) ({ rewrite, flag, undo })[overrule](card);
  if (button.matches("[data-dismiss]")) dismiss(button);
  if (button.matches("[data-reason]")) editor.area.value = button.textContent;
  if (button.matches("[data-reason], [data-keep]")) keepEditor();
  if (button.matches("[data-drop]")) dropEditor();
});

const press = (selector) => () => selectedCard()?.querySelector(selector)?.click();
keys
  .set("a", () => actByKey("accept"))
  .set("r", () => actByKey("reject"))
  .set("e", () => actByKey("reword"));
keys
  .set("w", press("[data-overrule=rewrite]"))
  .set("f", press("[data-overrule=flag]"))
  .set("u", press("[data-overrule=undo]"));
keys.set("o", otherEdit).set("x", () => {
  const card = selectedCard();
  if (card && !isRewritten(card)) (openDismissal(card) ?? card.querySelector("[data-dismiss]"))?.click();
});
