const panel = document.querySelector("#progress");
const address = `/v1/runs/${panel.dataset.run}`;

function follow() {
  const [events, bar, rounds] = [new EventSource(`${address}/events`), ...all("progress, #rounds")];
  const say = (text) => (document.querySelector("#step").textContent = text);
  const on = (names, handle) => names.forEach((name) => events.addEventListener(name, handle));
  on(["progress", "download"], (event) => {
    const { stage, message, done, total } = JSON.parse(event.data);
    say(total ? `${message || stage}: ${Math.floor((100 * done) / total)}%` : message || stage);
    total ? (bar.value = done / total) : bar.removeAttribute("value");
  });
  on(["round"], (event) => {
    const { stage, done, score, findings } = JSON.parse(event.data);
    const scored = score === null ? "" : `score ${score.toFixed(2)}, `;
    const line = rounds.appendChild(document.createElement("li"));
    line.textContent = `${stage}, round ${done}: ${scored}${counted(findings, "finding")}`;
  });
  // A stream that is opened again starts from the first round.
  on(["open"], () => rounds.replaceChildren());
  on(["error"], () => {
    say("The server is not answering. Trying again.");
    // A stream that was refused, as when the sign-in has ended, is not tried again. The page then tells why.
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 2000);
  });
  on(["done", "failed"], () => {
    events.close();
    location.reload();
  });
}

const resume = document.querySelector("#resume");
if (resume) resume.onclick = () => attempt(panel, () => post(`${address}/resume`, {}).then(() => location.reload()));
else follow();
