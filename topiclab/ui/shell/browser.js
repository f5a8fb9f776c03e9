// What Streamlit leaves undone in the browser. See browser.py.
if (!window.topiclabScript) {
  const FIELD = "[class*='st-key-bound-']";
  let lastTyped = null;

  // Streamlit sends a field's text only once the field is left, which is too late if the page is left with it.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("textarea, [data-testid=stTextInput] input")) return;
    const token = target.closest(FIELD)?.className.match(/st-key-bound-(\w+)/)[1];
    if (token) lastTyped = { token, text: target.value };
  }, true);
  const sendLastTyped = () => {
    if (!lastTyped) return;
    const address = `/typed/${lastTyped.token}`;
    // A beacon outlives the page, but holds only 64 kB.
    if (!navigator.sendBeacon(address, lastTyped.text)) fetch(address, { method: "POST", body: lastTyped.text });
    lastTyped = null;
  };
  for (const leaving of ["beforeunload", "pagehide", "popstate"]) window.addEventListener(leaving, sendLastTyped);
  // A new file brings new fields.
  document.addEventListener("drop", sendLastTyped, true);
  document.addEventListener("change", ({ target }) => target.type === "file" && sendLastTyped(), true);
  document.addEventListener("click", ({ target }) => target.closest("a[href]") && sendLastTyped(), true);

  // As in a spreadsheet, Enter goes down a column of fields.
  document.addEventListener("keydown", ({ key, target, isComposing }) => {
    const list = key === "Enter" && !isComposing && target.matches("input") && target.closest("[class*='st-key-rows']");
    if (!list) return;
    const here = target.getBoundingClientRect();
    const isBelow = ({ left, top }) => Math.abs(left - here.left) < 2 && top > here.top;
    const next = [...list.querySelectorAll("input")].find((field) => isBelow(field.getBoundingClientRect()));
    next?.focus();
    next?.select();
  });

  // After a restart the gate may want the password or the teacher's link again, which only its own page can say.
  setInterval(async () => {
    if (!document.querySelector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])")) return;
    const reply = await fetch(location.href, { cache: "no-store" }).catch(() => null);
    if ([401, 403].includes(reply?.status)) location.reload();
  }, 2000);

  const pressed = new Set();
  window.topiclabScript = {
    showAddress(query) {
      history.replaceState(history.state, "", location.pathname + query);
    },
    press(key, triesLeft = 400) {
      if (pressed.has(key)) return;
      const control = document.querySelector(`.st-key-${key} :is(a, button):not([disabled])`);
      if (control) {
        pressed.add(key);
        control.click();
      } else if (triesLeft) {
        setTimeout(() => this.press(key, triesLeft - 1), 25);
      }
    },
  };
}
