/** The stopwatch of paint.py. It runs in the page, so that no time is lost on the way to Python. */

const byTestId = (id) => document.querySelector(`[data-testid="${id}"]`);
const rest = () => new Promise((done) => setTimeout(done, 60 + 40 * Math.random()));
const nextFrame = () => new Promise(requestAnimationFrame);

/** A message posted while a frame is being made is delivered once that frame is painted. */
function afterPaint() {
  return new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(null);
  });
}

function press(key) {
  byTestId("knob-weight").dispatchEvent(new KeyboardEvent("keydown", { key }));
}

function showing() {
  const pictures = document.querySelector("[data-pictures-version]")?.dataset.picturesVersion;
  const value = document.querySelector('[data-param="w1.1.1"] .net-number')?.textContent;
  return [pictures, byTestId("surface")?.dataset.version, byTestId("live-loss")?.dataset.value, value];
}

/** Resolves inside the frame in which the last of the parts is drawn anew. */
function allRedrawn() {
  const before = showing();
  return new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (showing().some((part, at) => part === before[at])) return;
      observer.disconnect();
      done();
    });
    observer.observe(document.body, { subtree: true, attributes: true, childList: true });
  });
}

async function time(count, act) {
  const times = [];
  for (let turn = 0; turn < count; turn++) {
    await rest();
    const start = performance.now();
    await act(turn);
    await afterPaint();
    times.push(performance.now() - start);
  }
  return times;
}

window.picturesShown = (count) =>
  document.querySelectorAll(".net-neuron canvas").length === count && showing().every(Boolean);

window.timeKnob = (count) =>
  time(count, (turn) => {
    const redrawn = allRedrawn();
    press(turn % 20 < 10 ? "ArrowUp" : "ArrowDown");
    return redrawn;
  });

window.timeWord = (count) =>
  time(count, (turn) => {
    document.querySelector("h1").textContent = `Word ${turn}`;
    return nextFrame();
  });

/** Animation frames, and how often the heat map shows new weights. */
window.perSecond = async () => {
  const [frames, maps, start, versions] = [300, byTestId("heat-maps"), performance.now(), new Set()];
  const map = maps.querySelector("canvas");
  const { x, y, width, height } = map.getBoundingClientRect();
  for (let frame = 0; frame < frames; frame++) {
    const inward = frame % 24 < 12;
    map.dispatchEvent(new WheelEvent("wheel", { deltaY: inward ? -1 : 1, clientX: x + width / 2, clientY: y + height / 2 }));
    press(inward ? "ArrowUp" : "ArrowDown");
    await nextFrame();
    versions.add(maps.dataset.version);
  }
  return [frames, versions.size - 1].map((count) => (1000 * count) / (performance.now() - start));
};
