// Approving or rejecting the run.

const decisionForm = decision.querySelector("form");
const say = (text) => (decision.querySelector("#consequence").textContent = text);
const changesText = () =>
  [...choices.values()].some(({ action }) => action === "rewrite" || action === "reword") ||
  all(".edit").some((edit) => actionOf(edit) && isTaken(edit) !== isApplied(edit));

function consequence() {
  const standing = all(".edit").filter((edit) => !isRewritten(edit.closest(".card")));
  const staying = standing.filter((edit) => (actionOf(edit) ? isTaken(edit) : isApplied(edit)));
  const made = (action) => [...choices.values()].filter((choice) => choice.action === action).length;
  const [edits, undecided, errors] = [
    staying.length + made("rewrite"),
    staying.filter((edit) => !actionOf(edit)).length,
    openErrors(),
  ];
  return [
    edits ? `The text keeps ${counted(edits, "edit")}.` : "The result stands as it is.",
    undecided && `That includes ${counted(undecided, "applied edit")} that you did not decide on.`,
    made("dismiss") && `You dismissed ${counted(made("dismiss"), "finding")}.`,
    errors && `${counted(errors, "error")} ${errors === 1 ? "is" : "are"} left, so the run will end as failed.`,
    changesText() && "The text will be checked again.",
  ]
    .filter(Boolean)
    .join(" ");
}

// The errors that only the check of the person's own changes found. Nothing is decided until they have seen those.
let unseen = [];

function showUnseen(errors) {
  unseen = errors;
  const items = errors.map(({ words, message }) => {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("q"), { textContent: words, dir: "auto" }), ` ${message}`);
    return item;
  });
  decision.querySelector("#unseen ul").replaceChildren(...items);
  decision.querySelector("#unseen").hidden = !errors.length;
  decisionForm.reason.value = "";
  if (!errors.length) return;
  say(`The check of your changes found ${counted(errors.length, "new error")}. Nothing is decided yet.`);
  decisionForm.reason.oninput();
  decisionForm.reason.focus();
}

decisionForm.reason.oninput = () => {
  const dismisses = decisionForm.reason.value.trim();
  decision.querySelector("#confirm").textContent = dismisses ? "Dismiss and approve" : "Approve as failed";
};

// The choices that the question is about. The server refuses them if they are no longer the saved ones.
let asked = new Map();

// Lists the cards on which the choices differ from those asked about, and asks again. Says whether there are any.
function showNewer() {
  const gist = (choice) => JSON.stringify([choice?.action, choice?.text ?? null, choice?.reason ?? null]);
  const changed = [...new Set([...asked.keys(), ...choices.keys()])].filter(
    (key) => gist(asked.get(key)) !== gist(choices.get(key)),
  );
  const items = changed.map((key) => {
    const [item, card] = [document.createElement("li"), cardOf.get(key)];
    const subject = card?.querySelector(".subject").textContent ?? key;
    const { action, text, reason } = choices.get(key) ?? {};
    const now = action ? [outcomeOf(key), text?.trim() || reason].filter(Boolean).join(": ") : "choice taken back";
    item.append(Object.assign(document.createElement("q"), { textContent: subject, dir: "auto" }), ` ${now}`);
    return item;
  });
  asked = new Map(choices);
  if (!items.length) return false;
  showUnseen([]);
  decision.querySelector("#newer").replaceChildren(...items);
  decision.querySelector("#newer").hidden = false;
  decision.querySelector("#confirm").textContent = "Approve with these";
  say(`Nothing is decided yet: the choices below were saved meanwhile, and count too. ${consequence()}`);
  return true;
}

// The preview is made of the saved choices, so the question must be about those too.
decision.querySelector("#preview")?.addEventListener("click", (event) => {
  if (unsent.size) event.preventDefault();
  const alert = decision.querySelector(".alert");
  alert.textContent = unsent.size ? "Your last choices are not saved yet. Try again in a moment." : "";
  save().then(() => decision.open && !decision.matches(".busy") && showNewer(), couldNotSave);
});

function ask(approved) {
  closeEditor();
  asked = new Map(choices);
  if (unsent.size) saveIn(0);
  decision.querySelector("#newer").hidden = true;
  showUnseen([]);
  decision.querySelector("#question").textContent = approved ? "Approve this run?" : "Reject this run?";
  say(approved ? consequence() : "None of its edits will be used. This cannot be undone.");
  decision.querySelector("#approval").hidden = !approved;
  decision.querySelector("#confirm").textContent = approved ? "Approve" : "Reject";
  decision.querySelector(".alert").textContent = "";
  decision.dataset.approved = approved;
  decision.showModal();
}

// A decision that is on its way cannot be called back, so the page does not offer to.
function hold(isHeld) {
  decision.classList.toggle("busy", isHeld);
  decision.setAttribute("closedby", isHeld ? "none" : "closerequest");
  for (const control of all("input, [data-close]", decision)) control.disabled = isHeld;
}

async function decide() {
  const approved = decision.dataset.approved === "true";
  const [by, note] = [decisionForm.by.value.trim() || null, decisionForm.note.value.trim() || null];
  const made = approved ? [...asked.values()] : [];
  const reason = decisionForm.reason.value.trim();
  made.push(...(reason ? unseen : []).map(({ words }) => ({ action: "dismiss", text: words, reason })));
  const overrules = ({ action }) => ["dismiss", "flag", "rewrite"].includes(action);
  const body = {
    approved,
    by,
    note,
    choices: made.filter((each) => !overrules(each)),
    overrulings: made.filter(overrules),
  };
  localStorage.setItem("reviewer", by ?? "");
  const question = decision.querySelector("#consequence").textContent;
  say(`${approved && changesText() ? "Checking the text again" : "Recording the decision"}. This cannot be cancelled.`);
  hold(true);
  try {
    // The run may go on waiting, so the server gets the last choices first. The decision reports what stops both.
    clearTimeout(timer);
    if (unsent.size || sending) await save().catch(() => {});
    const answer = await post(`/runs/${runId}/decision${unseen.length ? "?warily=false" : ""}`, body);
    if (answer.stale) {
      await save();
      hold(false);
      // A choice may have been made and taken back again.
      return showNewer() || say(`Nothing is decided yet, since the saved choices were changing. ${consequence()}`);
    }
    if (answer.unseen.length) {
      hold(false);
      return showUnseen(answer.unseen);
    }
  } catch (error) {
    // With a decided run, only its file could not be written, and its page tells of that.
    if (!error.run?.review?.decision) {
      hold(false);
      say(question);
      if (error.status !== 409) throw error;
      decision.close();
      return tooLate(error);
    }
  }
  unsent.clear();
  announce([]);
  history.replaceState(null, "", location.pathname);
  scrollTo(0, 0);
  await new Promise(() => location.reload());
}

decisionForm.by.value = localStorage.getItem("reviewer") ?? "";
onSubmit(decisionForm, decide);
decision.addEventListener("cancel", (event) => decision.matches(".busy") && event.preventDefault());
decision.addEventListener("close", () => decision.matches(".busy") && decision.showModal());
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-decide]");
  if (button) ask(button.dataset.decide === "approve");
});
keys.set("A", () => ask(true)).set("R", () => ask(false));
