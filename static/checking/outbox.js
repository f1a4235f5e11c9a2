// Answers wait in the browser's storage until the server says that it has committed them.
// Each has a key of its own, so two tabs never overwrite each other's.
import { messageOf } from "../site.js";

const RETRY = 1000;
const BATCH = 50;

export class Outbox {
  trouble = ""; // why the last attempt failed
  #sending = null;

  constructor({ outbox, api, now }, onChange) {
    Object.assign(this, { prefix: outbox, url: `${api}/judgements`, onChange, receipts: new Map() });
    this.clockError = now - Date.now();
    this.sequence = 0;
    addEventListener("storage", () => this.onChange());
  }

  #stored() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean).sort((a, b) => a.sequence - b.sequence);
  }

  #key = (answer) => `${this.prefix}${answer.id}.${answer.sequence}`;
  get waiting() { return this.#stored().filter((answer) => !answer.refused); }
  get refused() { return this.#stored().filter((answer) => answer.refused); }

  // The sequence is the server's time, so answers from any tab or computer fall in one order.
  put(answer, replaces) {
    const earlier = [this.sequence, replaces?.sequence ?? 0, ...this.#stored().map((other) => other.sequence)];
    this.sequence = Math.max(Date.now() + this.clockError, ...earlier.map((sequence) => sequence + 1));
    const numbered = { ...answer, sequence: this.sequence };
    localStorage.setItem(this.#key(numbered), JSON.stringify(numbered));
    this.flush();
    return numbered;
  }

  forgetRefused() {
    for (const answer of this.refused) localStorage.removeItem(this.#key(answer));
    this.onChange();
  }

  // Resolves when nothing is waiting.
  flush() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  async #sendAll() {
    for (let batch; (batch = this.waiting.slice(0, BATCH)).length; this.onChange()) {
      this.trouble = await this.#send(batch).catch(() => "The server does not answer.");
      if (this.trouble) {
        this.onChange();
        await new Promise((resolve) => setTimeout(resolve, RETRY));
      }
    }
  }

  async #send(batch) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(batch) };
    const response = await fetch(this.url, { ...request, signal: AbortSignal.timeout(20_000) });
    if (response.status === 401) return "You are signed out. Sign in again in another tab.";
    if (!response.ok) return response.status < 500 || response.status === 503 ? await messageOf(response) : "The server failed.";
    for (const [index, receipt] of (await response.json()).entries()) {
      const answer = batch[index];
      if (receipt.refused) localStorage.setItem(this.#key(answer), JSON.stringify({ ...answer, refused: receipt.refused }));
      else localStorage.removeItem(this.#key(answer));
      if (receipt.guide) this.receipts.set(answer.id, receipt.guide);
    }
    return "";
  }
}
