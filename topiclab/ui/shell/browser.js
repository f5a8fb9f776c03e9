// What Streamlit leaves undone in the browser. See browser.py.
if (!window.topiclabScript) {
  const FIELD = "[class*='st-key-bound-']";
  const typed = new Map();

  // Streamlit sends a field's text a moment after the field is left, which is too late if the page is left with it.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("textarea, [data-testid=stTextInput] input")) return;
    const token = target.closest(FIELD)?.className.match(/st-key-bound-(\w+)/)[1];
    if (token) typed.set(token, target.value);
  }, true);
  const sendTyped = () => {
    for (const [token, body] of typed) {
      // A beacon outlives the page, but holds only 64 kB.
      if (!navigator.sendBeacon(`/typed/${token}`, body)) fetch(`/typed/${token}`, { method: "POST", body });
    }
    typed.clear();
  };
  for (const leaving of ["beforeunload", "pagehide", "popstate"]) window.addEventListener(leaving, sendTyped);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && sendTyped(), true); // closes a dialog
  // A new file brings new fields.
  document.addEventListener("drop", sendTyped, true);
  document.addEventListener("change", ({ target }) => target.type === "file" && sendTyped(), true);
  document.addEventListener("click", ({ target }) => target.closest("a[href]") && sendTyped(), true);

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

  // A server that was restarted, or has forgotten a sleeping tab, knows none of the controls that are shown.
  const pressed = new Set();
  new MutationObserver((changes) => {
    if (changes.at(-1).target.dataset.testConnectionState !== "CONNECTED") return;
    pressed.delete("unseen-redraw");
    window.topiclabScript.press("unseen-redraw");
  }).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });

  window.topiclabScript = {
    showAddress(query) {
      history.replaceState(history.state, "", location.pathname + query);
    },
    // What was drawn before stays until the run ends, and takes up room.
    scrollTo(key) {
      if (document.querySelector("[data-test-script-state=running]")) setTimeout(() => this.scrollTo(key), 25);
      else document.querySelector(`.st-key-${key}`)?.scrollIntoView();
    },
    pressWhenNear(key) {
      this.nearness?.disconnect();
      this.nearness = new IntersectionObserver((sightings, observer) => {
        const button = sightings.find((seen) => seen.isIntersecting)?.target.querySelector("button:enabled");
        if (!button) return;
        observer.disconnect();
        button.click();
      }, { root: document.querySelector("[data-testid=stMain]"), rootMargin: "300px" });
      document.querySelectorAll(`.st-key-${key}`).forEach((box) => this.nearness.observe(box));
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
