// Shared by all tabs. Gradio runs it with `element`, the tab's root, and `server`, which calls into Python.

const RETRY_MILLISECONDS = 1500;
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Ask a Python function. Gradio gives undefined for a failed request, which makes this throw. */
const call = async (view, data) => JSON.parse(await server.answer({ view, data }));

/** Keep a value for this browser tab, across reloads. A browser may forbid that, and the page works without it. */
const storage = {
  load(key) {
    try {
      return JSON.parse(sessionStorage.getItem(`logic2text ${key}`));
    } catch {
      return null;
    }
  },
  save(key, value) {
    try {
      sessionStorage.setItem(`logic2text ${key}`, JSON.stringify(value));
    } catch {}
  },
};

/** A part of the page that shows the answer to the current inputs, and is marked as busy while it does not. */
class View {
  #version = 0;
  #running = null;
  #isCurrent = false;

  /** `ask` fetches an answer, `accept` hears of one that is shown, and `delay` waits for a pause in typing. */
  constructor(root, ask, { accept = () => {}, delay = 0 } = {}) {
    Object.assign(this, { root, ask, accept, delay, typedIn: null });
  }

  /** Note that the inputs have changed, and fetch the new answer. */
  refresh() {
    this.#version += 1;
    this.#isCurrent = false;
    this.showStatus();
    this.#running ??= this.#run().finally(() => (this.#running = null));
  }

  /** Wait until the answer to the current inputs has come, and tell whether it is shown. */
  async settled() {
    await this.#running;
    return this.#isCurrent;
  }

  showStatus(problem = "") {
    const status = problem || (!this.#isCurrent ? "Working…" : this.typedIn ? "Press Enter to update." : "");
    this.root.querySelector(".status").textContent = status;
    this.root.setAttribute("aria-busy", Boolean(status));
  }

  // One request runs at a time, and an answer is dropped if the inputs have changed since it was asked for.
  async #run() {
    for (;;) {
      const version = this.#version;
      await sleep(this.delay);
      if (version !== this.#version) continue;
      const reply = await this.ask().catch(() => null);
      if (version !== this.#version) continue;
      if (reply?.failure) return this.showStatus(reply.failure);
      if (reply) {
        this.accept(reply);
        const fresh = Object.assign(document.createElement("template"), { innerHTML: reply.html });
        this.#patchChildren(this.root.querySelector(".content"), fresh.content);
        this.#isCurrent = true;
        this.showStatus();
        if (!reply.again) return;
      } else {
        this.showStatus("The server does not answer. Trying again…");
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }

  // Nodes are updated where they stand and never moved, so that a control keeps its focus.
  #patchChildren(parent, freshParent) {
    const keyOf = (node) => node.dataset?.key;
    const freshKeys = new Set([...freshParent.childNodes].map(keyOf));
    for (const node of [...parent.children]) if (keyOf(node) && !freshKeys.has(keyOf(node))) node.remove();
    let next = parent.firstChild;
    for (const fresh of [...freshParent.childNodes]) {
      let match = next;
      while (match && keyOf(fresh) && keyOf(match) !== keyOf(fresh)) match = match.nextSibling;
      if (match?.nodeName !== fresh.nodeName || keyOf(match) !== keyOf(fresh)) {
        parent.insertBefore(fresh, next);
        continue;
      }
      while (next !== match) [next] = [next.nextSibling, next.remove()];
      next = match.nextSibling;
      this.#patch(match, fresh);
    }
    while (next) [next] = [next.nextSibling, next.remove()];
  }

  #patch(node, fresh) {
    if (node.nodeType !== Node.ELEMENT_NODE) {
      if (node.data !== fresh.data) node.data = fresh.data;
    } else if (node.matches("iframe")) {
      // Setting `srcdoc` would add a step to the browser's history.
      fresh.style.height = node.style.height;
      if (node.srcdoc !== fresh.srcdoc) node.replaceWith(fresh);
    } else {
      for (const name of node.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
      for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      this.#patchChildren(node, fresh);
      const value = node.getAttribute("value");
      if (node.matches("[data-kind]") && node !== this.typedIn && node.value !== value) node.value = value;
    }
  }
}

// A framed page reports its height, so that the frame never needs a scroll bar of its own.
addEventListener("message", ({ source, data }) => {
  const frame = [...element.querySelectorAll("iframe")].find((one) => one.contentWindow === source);
  if (frame && data.height > 0) frame.style.height = `${data.height}px`;
});
