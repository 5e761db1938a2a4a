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
  const [edits, unseen, errors] = [staying.length + made("rewrite"), staying.filter((edit) => !actionOf(edit)).length, openErrors()];
  return [
    edits ? `The text keeps ${counted(edits, "edit")}.` : "The result stands as it is.",
    unseen && `That includes ${counted(unseen, "applied edit")} that you did not decide on.`,
    made("dismiss") && `You dismissed ${counted(made("dismiss"), "finding")}.`,
    errors && `${counted(errors, "error")} ${errors === 1 ? "is" : "are"} left, so the run will end as failed.`,
    changesText() && "The text will be checked again.",
  ].filter(Boolean).join(" ");
}

function ask(approved) {
  closeEditor();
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
  const overrules = ({ action }) => ["dismiss", "flag", "rewrite"].includes(action);
  const body = { approved, by, note, choices: made.filter((each) => !overrules(each)), overrulings: made.filter(overrules) };
  localStorage.setItem("reviewer", by ?? "");
  const asked = decision.querySelector("#consequence").textContent;
  say(`${approved && changesText() ? "Checking the text again" : "Recording the decision"}. This cannot be cancelled.`);
  hold(true);
  try {
    clearTimeout(timer);
    await sending?.catch(() => {});
    await post(`/v1/runs/${runId}/decision`, body);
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
