// Answers on their way to the server. Each is kept on the device, and sent again, until it is acknowledged.
// Its stamp is the time of typing on the server's clock, so the later of two wins whichever arrives first.

const PAUSE_MS = 500; // between the last keystroke and saving
const LONGEST_PAUSE_MS = 3000; // for someone who types without a break
const TIMEOUT_MS = 15000;
const LONGEST_RETRY_MS = 5000;

/** What the page is told: "change" when `status` changes, and "reply" with each of the server's replies. */
export class Outbox extends EventTarget {
  status = "saved"; // or saving, offline, outage, signed-out, ended, stranded
  cause = null; // of an outage, if the site has named it
  isStored = true; // whether what is unsent would outlast this tab
  #hasMetOutage = false; // since the last save
  #unsent = new Map(); // this tab's own, in case the browser refuses storage
  #queue = Promise.resolve();
  #timer;
  #waitingSince = null;
  #retryMs = 500;

  constructor({ key, now, stamp, save, page }) {
    super();
    Object.assign(this, { prefix: `logtutor-unsent ${key} `, address: save, page, stamp: Number(stamp) });
    this.offset = now - Date.now();
  }

  get now() {
    return Date.now() + this.offset;
  }

  /** By field. It includes what a closed tab, or another open one, has left. */
  get unsent() {
    const all = new Map(this.#unsent);
    for (const key of storage((store) => Object.keys(store)) ?? []) {
      const answer = key.startsWith(this.prefix) && storage((store) => JSON.parse(store.getItem(key)));
      const field = key.slice(this.prefix.length);
      if (answer && !(all.get(field)?.stamp >= answer.stamp)) all.set(field, answer);
    }
    return all;
  }

  put(field, values, label) {
    this.stamp = Math.max(this.stamp + 1, this.now, (this.unsent.get(field)?.stamp ?? 0) + 1);
    const answer = { values, label, stamp: this.stamp };
    this.#unsent.set(field, answer);
    this.isStored = storage((store) => store.setItem(this.prefix + field, JSON.stringify(answer))) !== null;
    if (this.status === "saved") this.#report("saving");
    this.#waitingSince ??= Date.now();
    this.#later(Math.min(PAUSE_MS, this.#waitingSince + LONGEST_PAUSE_MS - Date.now()));
    return answer.stamp;
  }

  forget(field) {
    this.#unsent.delete(field);
    storage((store) => store.removeItem(this.prefix + field));
  }

  /** Resolves to whether all that was typed until now is saved. With nothing to send, it fetches what is. */
  flush() {
    return (this.#queue = this.#queue.then(() => this.#send()));
  }

  /** A last try as the tab closes, which need not wait its turn. */
  sendNow() {
    if (this.unsent.size) this.#post(this.unsent).catch(() => {});
  }

  async #send() {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    const sent = this.unsent;
    const wasOnline = navigator.onLine;
    let reply;
    try {
      let response = await this.#post(sent);
      if (response.status === 400 && (await this.#renewToken())) response = await this.#post(sent);
      if (response.type === "opaqueredirect" || [400, 403, 404].includes(response.status)) return this.#fail("signed-out");
      if (!response.ok) return this.#fail("outage", await causeIn(response));
      reply = await response.json();
    } catch {
      return this.#fail(wasOnline && navigator.onLine ? "outage" : "offline");
    }
    if (!reply.open) {
      // The next page may show the solutions, and then no added time could bring these answers in.
      if (this.#hasMetOutage && this.unsent.size) return this.#fail("stranded");
      this.#report("ended");
      return false;
    }
    this.offset = reply.now - Date.now();
    this.#retryMs = 500;
    this.#hasMetOutage = false;
    for (const [field, { stamp }] of sent) {
      if (this.unsent.get(field)?.stamp === stamp) this.forget(field); // unless it has been changed since
    }
    for (const { stamp } of Object.values(reply.answers)) this.stamp = Math.max(this.stamp, stamp);
    this.dispatchEvent(new CustomEvent("reply", { detail: reply }));
    this.#report(this.unsent.size ? "saving" : "saved");
    if (this.unsent.size) this.#later(PAUSE_MS);
    return true;
  }

  #post(answers) {
    const body = new URLSearchParams({ csrf_token: tokenFields(document)[0].value });
    for (const [field, { values, stamp }] of answers) {
      body.append(`stamp-${field}`, stamp);
      for (const value of values) body.append(field, value.replaceAll("\0", ""));
    }
    const keepalive = body.toString().length < 30000; // browsers allow only small requests to outlive a page
    return fetch(this.address, { method: "POST", body, keepalive, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  }

  /** Signing in again, in another tab, may have replaced the token that this page was given. */
  async #renewToken() {
    const response = await fetch(this.page, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status >= 500) throw new Error("the site is down");
    if (!response.ok) return false;
    const [fresh] = tokenFields(await pageIn(response));
    if (!fresh) location.assign(this.page); // it has ended
    for (const field of fresh ? tokenFields(document) : []) field.value = fresh.value;
    return Boolean(fresh);
  }

  #fail(status, cause) {
    this.#hasMetOutage ||= status === "outage";
    this.#report(status, cause);
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.#later(this.#retryMs * (0.5 + Math.random())); // so that a class does not come back all at once
    return false;
  }

  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #report(status, cause = null) {
    if (status === this.status && cause === this.cause) return;
    Object.assign(this, { status, cause });
    this.dispatchEvent(new Event("change"));
  }
}

export async function pageIn(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** What the site's page for an outage says is wrong. */
export async function causeIn(response) {
  return (await pageIn(response)).querySelector("[data-cause]")?.textContent;
}

function tokenFields(page) {
  return page.querySelectorAll('#sitting [name="csrf_token"]');
}

function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // it is full, or turned off
  }
}
