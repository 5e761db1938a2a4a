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

function ask(approved) {
  closeEditor();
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
  // What was shown is what is approved, whatever another tab saves meanwhile.
  const made = approved ? [...choices.values()] : [];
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
  const asked = decision.querySelector("#consequence").textContent;
  say(`${approved && changesText() ? "Checking the text again" : "Recording the decision"}. This cannot be cancelled.`);
  hold(true);
  try {
    // The run may go on waiting, so the server gets the last choices first. The decision reports what stops both.
    clearTimeout(timer);
    if (unsent.size || sending) await save().catch(() => {});
    const answer = await post(`/runs/${runId}/decision${unseen.length ? "?warily=false" : ""}`, body);
    if (answer.unseen.length) {
      hold(false);
      return showUnseen(answer.unseen);
    }
  } catch (error) {
    // With a decided run, only its file could not be written, and its page tells of that.
    if (!error.run?.review?.decision) {
      hold(false);
      say(asked);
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
