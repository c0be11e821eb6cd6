/** The clock of a recording: it plays at the screen's own rate, rests at the end, and begins again. */

import { clamp } from "../room/format.js";

const LONGEST_FRAME_SECONDS = 0.25; // after a longer gap the page was hidden, and no time has passed

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Playback {
  playing = false;
  /** The recording's length. */ seconds = 0;
  #clock = 0;
  #request = 0;
  #show;
  #rest;
  #ended;

  /**
   * @param {() => void} show called once per refresh of the screen while it plays, and after any change
   * @param {number} rest seconds at the end
   * @param {() => void} [ended] called after each rest, before it begins again
   */
  constructor(show, rest, ended) {
    this.#show = show;
    this.#rest = rest;
    this.#ended = ended;
  }

  get time() {
    return clamp(this.#clock, 0, this.seconds);
  }

  /** Seconds since the start, which go on through the rest. Negative while it waits to start. */
  get clock() {
    return this.#clock;
  }

  /** Another recording goes on from the same moment, or from its end. @param {number} seconds */
  resize(seconds) {
    if (seconds !== this.seconds) this.#clock = Math.min(this.#clock, this.seconds, seconds);
    this.seconds = seconds;
    this.refresh();
  }

  /** @param {number} [from] */
  play(from = this.#clock >= this.seconds ? 0 : this.#clock) {
    [this.playing, this.#clock] = [true, from];
    this.refresh();
  }

  /** @param {number} [at] */
  pause(at = this.time) {
    [this.playing, this.#clock] = [false, at];
    this.refresh();
  }

  refresh() {
    if (!this.#request) this.#next(null);
  }

  stop() {
    cancelAnimationFrame(this.#request);
    [this.playing, this.#request] = [false, -1];
  }

  /** @param {number | null} before when the last frame was shown */
  #next(before) {
    this.#request = requestAnimationFrame((now) => {
      this.#request = 0;
      if (this.playing) {
        this.#next(now);
        this.#clock += Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_SECONDS);
        if (this.#clock > this.seconds + this.#rest) {
          this.#clock = 0;
          this.#ended?.();
        }
      }
      this.#show();
    });
  }
}
