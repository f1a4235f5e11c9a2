// The cards that the page holds: those still ahead, and those answered, as far back as anyone goes.
const same = (one, other) => one.id === other.id && one.round === other.round;

export class Deck {
  ahead = [];
  past = []; // the oldest first
  skipped = [];
  back = 0; // how many steps into the past
  exhausted = false; // the server had nothing more, when last asked
  #filling = false;
  #askedAt = Date.now();
  #olderThan = null;

  constructor(options, outbox, onChange) {
    Object.assign(this, { options, outbox, onChange });
    if (options.only) this.ahead.push(options.only);
  }

  get current() { return this.back ? this.past.at(-this.back) : this.ahead[0]; }

  async get(path, fields = []) {
    const query = new URLSearchParams([["round", this.options.round], ...fields].filter(([, value]) => value));
    const response = await fetch(`${this.options.api}/${this.options.source}${path}?${query}`, { signal: AbortSignal.timeout(20_000) });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  async fill() {
    const { buffer, lease } = this.options;
    const lapsed = Date.now() - this.#askedAt > lease;
    if (lapsed) this.ahead.splice(1); // others may have been given them by now
    const renewing = Date.now() - this.#askedAt > lease / 4;
    if (this.options.only || this.#filling || (this.ahead.length > buffer * 0.7 && !renewing)) return;
    this.#filling = true;
    try {
      const held = [...this.ahead, ...this.skipped, ...this.outbox.waiting].map(({ id }) => ["skip", id]);
      const cards = await this.get("", [["limit", Math.max(buffer - this.ahead.length, 1)], ...held]);
      const fresh = cards.filter((card) => ![...this.ahead, ...this.past].some((other) => same(card, other)));
      this.ahead.push(...fresh);
      this.exhausted = !fresh.length;
      this.#askedAt = Date.now();
      if (!this.ahead.length) this.ahead = this.skipped.splice(0);
    } catch {
      this.exhausted = false; // the screen asks again
    }
    this.#filling = false;
    this.onChange();
  }

  // Move on from a card that has its answer.
  forward() {
    if (this.back) this.back -= 1;
    else this.past.push(this.ahead.shift());
  }

  skip() {
    if (this.back) this.back -= 1;
    else this.skipped.push(this.ahead.shift());
  }

  // Step back, if the page holds an earlier card.
  backward() {
    if (this.back === this.past.length) return false;
    this.back += 1;
    return true;
  }

  // Fetch earlier cards. Returns whether there were any.
  async recall() {
    await this.outbox.flush();
    for (let cards; (cards = await this.get("/history", [["limit", 30], ["before", this.#olderThan]])).length; ) {
      this.#olderThan = cards.at(-1).position;
      const older = cards.filter((card) => !this.past.some((other) => same(card, other)));
      this.past.unshift(...older.reverse());
      if (older.length) return true;
    }
    return false;
  }
}
