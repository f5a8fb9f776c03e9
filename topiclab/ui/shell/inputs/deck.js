// The browser's half of deck.py. Users' text goes in only as textContent.
const DOUBLE_TAP_MS = 350, RETRY_MS = 1000, PAUSE_MS = 10000, MOVES_FOR_A_RUN = 20;
const TAKES_KEYS = "input, textarea, select, [contenteditable], [role=listbox], [role=menu], [role=dialog]";

// What is dealt and answered. It outlives the page's element, so that the last moves are saved after the page is left.
class Deck {
  coming = [];
  answered = null;
  count = null;
  trouble = "";
  movesSaved = 0;
  lastNumber = 0;
  onChange = () => {};

  constructor(name) {
    this.storage = `topiclab.deck.${name}`;
    this.unsaved = JSON.parse(sessionStorage.getItem(this.storage) ?? "[]");
    addEventListener("pagehide", () => this.unsaved.length && navigator.sendBeacon(this.address, this.body));
  }

  get body() {
    return JSON.stringify(this.unsaved);
  }

  answer(answer) {
    const card = this.coming.shift(), [row] = card;
    this.answered.push([card, answer]);
    this.count++;
    this.move({ row, answer });
  }

  undo() {
    const [card] = this.answered.pop(), [row] = card;
    this.coming.unshift(card);
    this.count--;
    this.move({ row });
  }

  move(move) {
    this.lastNumber = Math.max(Date.now(), this.lastNumber + 1);
    this.unsaved.push({ ...move, number: this.lastNumber });
    sessionStorage.setItem(this.storage, this.body);
    this.onChange();
    this.send();
  }

  // One request at a time, so that moves arrive in order. Without moves, it only asks for posts.
  async send(afresh = false) {
    this.afresh ||= afresh;
    if (this.isSending) return;
    this.isSending = true;
    do {
      const sent = this.unsaved.length;
      const reply = await fetch(this.address, { method: "POST", body: this.body })
        .then((response) => (response.ok ? response.json() : null))
        .catch(() => null);
      this.trouble = reply ? (reply.refusal ?? "") : this.wording.unsaved;
      if (!this.trouble) this.takeUp(reply, this.unsaved.splice(0, sent));
      this.onChange();
      if (this.trouble) await new Promise((done) => setTimeout(done, RETRY_MS));
    } while (this.unsaved.length || (this.trouble && this.isShown));
    this.isSending = false;
  }

  // Another tab may have answered some posts. The one in view stays, unless the reader has only now come to it.
  takeUp(hand, saved) {
    sessionStorage.setItem(this.storage, this.body);
    this.movesSaved += saved.length;
    if (this.afresh && !this.unsaved.length) [this.coming, this.answered] = [[], null];
    this.afresh = false;
    const moved = new Set(this.unsaved.map(({ row }) => row));
    const kept = this.coming.filter(([row], place) => !place || moved.has(row));
    this.coming = [...kept, ...hand.coming.filter(([row]) => !moved.has(row) && row !== kept[0]?.[0])];
    this.answered ??= hand.answered;
    if (!this.unsaved.length) this.count = hand.total;
  }
}

class View {
  constructor(root, deck) {
    Object.assign(this, { root, deck, listening: new AbortController(), tap: {} });
    const listen = (target, kind, action) => target.addEventListener(kind, action, { signal: this.listening.signal });
    listen(document, "keydown", (event) => this.onKey(event));
    listen(document, "visibilitychange", () => document.hidden || deck.send(true));
    listen(window, "focus", () => deck.send(true));
    for (const kind of ["focusin", "focusout"]) listen(document, kind, () => this.draw());
    listen(root, "pointerdown", () => (this.pressedOn = this.row));
    listen(root, "click", (event) => this.onClick(event));
    Object.assign(deck, { isShown: true, onChange: () => this.draw() });
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  get isTyping() {
    return Boolean(document.activeElement?.closest(TAKES_KEYS));
  }

  get isInSight() {
    const { left, top, width, height } = this.part("post").getBoundingClientRect();
    const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
    return onTop === this.root.getRootNode().host;
  }

  setUp({ choices, wording, goal }, runPage) {
    Object.assign(this, { choices, wording, goal, runPage });
    this.part("question").textContent = wording.question;
    this.part("undo span").textContent = wording.undo;
    if (this.drawnChoices !== (this.drawnChoices = JSON.stringify(choices)))
      this.part("choices").replaceChildren(...choices.map(choiceButton));
    this.draw();
  }

  onKey(event) {
    if (this.isTyping || event.isComposing) return;
    const isUndo = event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey));
    // On some keyboards the row of digits types other signs.
    const key = event.code.match(/^Digit(\d)/)?.[1] ?? event.key.toLowerCase();
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    const choice = isPlain && this.choices.find((choice) => choice.key === key);
    // A held Enter would press the button that has the focus again and again.
    if (event.repeat && event.key === "Enter" && this.root.matches(":focus-within")) event.preventDefault();
    if (!(isUndo || choice) || !this.isInSight) return;
    event.preventDefault();
    // A busy browser hands on a key late: it went down on the post before.
    if (event.repeat || event.timeStamp < this.shownAt) return;
    if (isUndo) this.undo();
    else this.answer(choice);
  }

  onClick({ target, timeStamp, detail }) {
    const button = target.closest("button");
    // A click counts only for the post that was shown as the finger went down. Enter on a button has no `detail`.
    if (!button || (detail && this.pressedOn !== this.row)) return;
    if (button === this.tap.button && timeStamp - this.tap.timeStamp < DOUBLE_TAP_MS) return;
    this.tap = { button, timeStamp };
    if (button === this.part("undo")) this.undo();
    else this.answer(this.choices[button.value]);
  }

  answer(choice) {
    if (this.deck.trouble || !this.deck.coming.length) return;
    const button = this.part("choices").children[this.choices.indexOf(choice)];
    button.animate({ background: [choice.color + "88", "transparent"] }, 350);
    this.deck.answer(choice.answer);
  }

  undo() {
    if (!this.deck.trouble && this.deck.answered?.length) this.deck.undo();
  }

  draw() {
    const { deck, wording } = this, [row, text, aside = ""] = deck.coming[0] ?? [], post = this.part("post");
    if (row !== this.row) [this.row, this.shownAt, post.scrollTop] = [row, performance.now(), 0];
    const shown = text ?? (deck.count === null || deck.unsaved.length ? "…" : wording.finished);
    if (post.textContent !== shown + aside) post.replaceChildren(shown, made("span", aside));
    if (row === undefined) delete post.dataset.row;
    else post.dataset.row = row;

    const filled = (template, value) => template.replace("#", () => value);
    const [lastCard, lastAnswer] = deck.answered?.at(-1) ?? [];
    const last = this.choices.find(({ answer }) => answer === lastAnswer);
    const lastLine = last ? `${filled(wording.last, last.title)} · ${lastCard[1].slice(0, 200)}` : "";
    const hasKeys = matchMedia("(hover: hover)").matches;
    this.part("last").textContent = this.isTyping && hasKeys ? wording.typing : lastLine;
    const counted = deck.count < this.goal && row !== undefined ? wording.countToGoal : wording.count;
    this.part("count").textContent = deck.count === null ? "" : filled(counted, deck.count.toLocaleString("en"));
    this.part("bar span").style.width = `${Math.min(100, (100 * deck.count) / this.goal)}%`;
    this.part("trouble").textContent = deck.trouble;
    this.part("undo").disabled = Boolean(deck.trouble) || !last;
    for (const button of this.part("choices").children) button.disabled = Boolean(deck.trouble) || row === undefined;
    this.root.classList.toggle("is-held", Boolean(deck.trouble));
    this.root.classList.toggle("is-typing", this.isTyping);
    this.root.dataset.unsaved = deck.unsaved.length;
    this.askForRun();
  }

  // The rest of the page follows the answers, but not each one: that takes learning again.
  askForRun() {
    const { deck } = this, run = () => ((deck.movesSaved = 0), this.runPage());
    clearTimeout(this.pause);
    if (deck.movesSaved >= MOVES_FOR_A_RUN || (deck.movesSaved && !deck.coming.length)) run();
    else if (deck.movesSaved) this.pause = setTimeout(run, PAUSE_MS);
  }

  close() {
    this.listening.abort();
    clearTimeout(this.pause);
    Object.assign(this.deck, { isShown: false, onChange: () => {} });
  }
}

const made = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

function choiceButton({ key, title, hint, color }, place) {
  const button = Object.assign(made("button"), { type: "button", value: place }), name = made("span", title);
  name.append(made("small", hint));
  button.append(made("kbd", key), name);
  button.style.setProperty("--ink", color);
  return button;
}

// Streamlit calls this again whenever `data` changes, and the function that it returns once the element goes.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".deck"), decks = (window.topiclabDecks ??= {});
  const deck = (decks[data.name] ??= new Deck(data.name));
  Object.assign(deck, { address: `/answers/${data.token}`, wording: data.wording });
  const isNew = root.view?.deck !== deck || root.view.listening.signal.aborted;
  if (isNew) {
    root.view?.close();
    [deck.coming, deck.answered, deck.count] = [[], null, null];
    root.view = new View(root, deck);
  }
  root.view.setUp(data, () => setTriggerValue("progress", Date.now()));
  if (isNew) root.focus({ preventScroll: true }); // from the menu in which it was chosen, which would take the keys
  deck.send();
  return () => root.view.close();
}
