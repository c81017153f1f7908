"use strict";
// Web Audio plays a segment to the sample, which an <audio> element cannot.
let context = null;
let playing = null;
const decoded = new Map();

function soundOf(card) {
  if (!decoded.has(card)) {
    const bytes = Uint8Array.from(atob(card.dataset.sound), (char) => char.charCodeAt(0));
    decoded.set(card, context.decodeAudioData(bytes.buffer));
  }
  return decoded.get(card);
}

function share(card, time) {
  return (time - card.dataset.start) / (card.dataset.end - card.dataset.start);
}

function stop() {
  if (!playing) return;
  const { card, source } = playing;
  playing = null;
  source.stop();
  card.querySelector(".cursor").hidden = true;
  card.querySelector(".play").setAttribute("aria-pressed", "false");
}

async function play(card, from, to) {
  context ??= new AudioContext();
  context.resume();
  const buffer = await soundOf(card);
  stop();
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.onended = () => playing?.source === source && stop();
  source.start(0, Math.max(from - card.dataset.start, 0), to - from);
  playing = { card, source };
  card.querySelector(".play").setAttribute("aria-pressed", "true");

  const began = context.currentTime;
  const cursor = card.querySelector(".cursor");
  const pane = card.querySelector(".scroll");
  cursor.hidden = false;
  (function follow() {
    if (playing?.source !== source) return;
    cursor.style.left = `${100 * share(card, Math.min(from + context.currentTime - began, to))}%`;
    const x = cursor.offsetLeft - pane.scrollLeft;
    if (to - from > 1 && (x < 0 || x > pane.clientWidth)) pane.scrollLeft = cursor.offsetLeft;
    requestAnimationFrame(follow);
  })();
}

for (const card of document.querySelectorAll(".card:not(.mute)")) {
  const [start, end] = [+card.dataset.start, +card.dataset.end];
  const signal = card.querySelector(".signal");
  const band = card.querySelector(".band");
  card.querySelector(".play").onclick = () =>
    playing?.card === card ? stop() : play(card, start, end);
  signal.onclick = (event) => {
    const box = signal.getBoundingClientRect();
    play(card, start + ((end - start) * (event.clientX - box.left)) / box.width, end);
  };
  for (const segment of card.querySelectorAll(".segment")) {
    segment.onclick = () => play(card, +segment.dataset.from, +segment.dataset.to);
    segment.onpointerenter = segment.onfocus = () =>
      Object.assign(band.style, { left: segment.style.left, width: segment.style.width });
    segment.onpointerleave = segment.onblur = () => (band.style.width = 0);
  }
}

// A figure's link saves the copy in this page, so it works wherever the page is sent.
for (const image of document.querySelectorAll("figure img")) {
  image.closest("figure").querySelector("a").href = image.src;
}
