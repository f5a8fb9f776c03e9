// The forms work without this script. With it, each tap on a word is saved, and an answer that does not reach the
// server is sent again until it does.
"use strict";

let queue = Promise.resolve();
let leaving = false;

async function deliver(address, body) {
  const offline = document.getElementById("offline");
  for (;;) {
    const limit = new AbortController();
    setTimeout(() => limit.abort(), 15000);
    const response = await fetch(address, { method: "POST", body, signal: limit.signal }).catch(() => null);
    offline.hidden = response !== null && response.status < 500;
    if (offline.hidden) return response;
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}

// One at a time, so that an earlier tap cannot overtake a later one.
function send(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button) body.append(button.name, button.value);
  queue = queue.then(() => deliver(form.action, body));
  return queue;
}

document.addEventListener("submit", async (event) => {
  if (!event.submitter) return;
  event.preventDefault();
  if (leaving) return;
  leaving = true;
  document.body.classList.add("sending");
  location.assign((await send(event.target, event.submitter)).url);
});

document.getElementById("marks")?.addEventListener("change", ({ target }) => {
  for (const box of target.closest("div").querySelectorAll("input")) {
    if (box !== target) box.checked = false;
  }
  send(target.form);
});

// The browser's own Back button may restore the page as it was before the answer.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Our Chinese font is 16 MB, so only a device that has none fetches it. A Chinese character is as wide as it is high.
const pen = document.createElement("canvas").getContext("2d");
pen.font = "100px sans-serif";
document.body.classList.toggle("lacks-chinese", Math.abs(pen.measureText("中").width - 100) > 5);
