// The viewer of viewer.html: zooming, scrolling and playing, by mouse, touch and keyboard.
// Times are seconds in the recording. Zooming widens the strip, and the browser scrolls it.

const FIRST_ZOOM = 320; // pixels a second, at which a short phone's label can be read
const MOST_ZOOM = 10000;
const PRINTED_SECONDS = 2.8; // on one line of paper
const CURSOR_STEP = 0.01;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const spanOf = (segment) => [+segment.dataset.from, +segment.dataset.to];

// One sound plays at a time. Web Audio plays it to the sample, which an <audio> element cannot.
let speakers = null;
let playing = null;

function stop() {
  if (!playing) return;
  const { viewer, source } = playing;
  playing = null;
  source.stop();
  viewer.card.classList.remove("playing");
  viewer.part("playhead").hidden = true;
}

class Viewer {
  constructor(card) {
    this.card = card;
    this.window = this.part("window");
    this.strip = this.part("strip");
    this.lanes = [...this.strip.querySelectorAll(".lane")].filter((lane) => lane.children.length);
    [this.start, this.end, this.rate] = ["start", "end", "rate"].map((key) => +card.dataset[key]);
    this.seconds = this.end - this.start;
    this.cursor = this.start;
    this.lane = this.lanes.at(-1);
    this.segment = this.selection = null;
    this.describe(this.start, this.start);
    this.listenToButtons();
    this.listenToKeys();
    this.listenToPointer();
    this.listenToZoomGestures();
    this.window.addEventListener("scroll", () => this.draw());
    // This first fires when the card nears the screen, so a long page costs little to open.
    new ResizeObserver(() => this.width && this.open()).observe(this.window);
  }

  part(name) {
    return this.card.querySelector(`.${name}`);
  }

  /** Zoom so that labels can be read, and select the suspect. Later calls only draw again. */
  open() {
    if (this.opened) return this.draw();
    this.opened = true;
    const readable = FIRST_ZOOM * this.seconds;
    this.zoomTo(readable > 1.3 * this.width ? readable : 0);
    const flag = this.strip.querySelector(".flags .segment");
    if (flag && !this.selection) {
      this.selectSegment(flag);
      this.centre(...this.selection);
      this.moveCursor(this.start);
    }
  }

  // Geometry

  get width() {
    return this.window.clientWidth;
  }

  get zoom() {
    return this.strip.offsetWidth / this.seconds;
  }

  percent(time) {
    return `${(100 * (time - this.start)) / this.seconds}%`;
  }

  timeAt(clientX) {
    const time = this.start + (clientX - this.strip.getBoundingClientRect().left) / this.zoom;
    return clamp(time, this.start, this.end);
  }

  /** Make the strip so many pixels wide, with `time` at `x` pixels from the window's left. */
  zoomTo(pixels, time = this.start, x = 0) {
    this.strip.style.width = pixels > this.width ? `${Math.min(pixels, MOST_ZOOM * this.seconds)}px` : "";
    this.window.scrollLeft = (time - this.start) * this.zoom - x;
    this.draw();
  }

  /** Zoom about a place on the screen: by default the selection or the cursor, if in sight. */
  zoomBy(factor, clientX) {
    const left = this.window.getBoundingClientRect().left;
    if (clientX === undefined) {
      const [from, to] = this.selection ?? [this.cursor, this.cursor];
      const x = ((from + to) / 2 - this.start) * this.zoom - this.window.scrollLeft;
      clientX = left + (x > 0 && x < this.width ? x : this.width / 2);
    }
    this.zoomTo(this.strip.offsetWidth * factor, this.timeAt(clientX), clientX - left);
  }

  /** Scroll a stretch to the middle or, if it does not fit, its beginning to the left. */
  centre(from, to) {
    const margin = Math.max((this.width - (to - from) * this.zoom) / 2, this.width / 5);
    this.window.scrollLeft = (from - this.start) * this.zoom - margin;
  }

  reveal(from, to) {
    const [left, right] = [from, to].map((time) => (time - this.start) * this.zoom - this.window.scrollLeft);
    if (left < 0 || right > this.width) this.centre(from, to);
  }

  // Drawing

  get samples() {
    if (!this.decoded) {
      const text = atob(this.part("samples").textContent);
      const samples = (this.decoded = new Float32Array(text.length / 2));
      for (let index = 0; index < samples.length; index++) {
        const low = text.charCodeAt(2 * index);
        const high = text.charCodeAt(2 * index + 1);
        samples[index] = (((high << 24) >> 16) | low) / 32768; // the shifts keep the sign
      }
    }
    return this.decoded;
  }

  /** Draw the waveform and the time axis, for what is in sight and a window to each side. */
  draw(zoom = this.zoom, left = this.window.scrollLeft - this.width, width = 3 * this.width) {
    if (!zoom) return;
    const [from, to] = [left, left + width].map((x) => clamp(x / zoom, 0, this.seconds));
    this.drawWave(from, to, zoom);
    this.drawAxis(this.start + from, this.start + to, zoom);
  }

  drawWave(from, to, zoom) {
    const samples = this.samples;
    const step = Math.max(Math.floor(this.rate / zoom / devicePixelRatio), 1);
    const last = Math.min(to * this.rate, samples.length);
    const points = [];
    for (let first = Math.floor((from * this.rate) / step) * step; first < last; first += step) {
      let [low, high] = [1, -1];
      for (let index = first; index < first + step && index < last; index++) {
        low = Math.min(low, samples[index]);
        high = Math.max(high, samples[index]);
      }
      points.push(first, Math.round(-1000 * high), first, Math.round(-1000 * low));
    }
    const wave = this.strip.querySelector(".wave");
    wave.setAttribute("viewBox", `0 -850 ${this.seconds * this.rate} 1700`);
    wave.firstElementChild.setAttribute("d", points.length ? `M${points.join(" ")}` : "");
  }

  drawAxis(from, to, zoom) {
    const step = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5].find((each) => each * zoom >= 72) ?? 10;
    const ticks = [];
    for (let count = Math.ceil(from / step); count * step < to; count++) {
      const tick = document.createElement("span");
      tick.textContent = `${+(count * step).toFixed(2)} s`;
      tick.style.left = this.percent(count * step);
      if ((this.end - count * step) * zoom > 7 * tick.textContent.length) ticks.push(tick);
    }
    this.part("axis").replaceChildren(...ticks);
  }

  /** Return the whole stretch as lines that each fit across a sheet of paper. */
  printedLines() {
    const count = Math.ceil(this.seconds / PRINTED_SECONDS);
    this.draw((600 * count) / this.seconds, 0, Infinity);
    return Array.from({ length: count }, (_, index) => {
      const line = this.part("panes").cloneNode(true);
      line.classList.add("printed");
      line.querySelector(".strip").style.cssText = `width:${100 * count}%;margin-left:${-100 * index}%`;
      return line;
    });
  }

  // Selecting

  moveCursor(time) {
    this.cursor = clamp(time, this.start, this.end);
    this.part("cursor").style.left = this.percent(this.cursor);
  }

  /** Select a stretch or, if its ends are one time, only put the cursor there. */
  select(from, to, segment = null) {
    this.segment?.classList.remove("selected");
    this.segment = segment;
    segment?.classList.add("selected");
    this.moveCursor(from);
    const last = Math.min(to, this.end);
    this.selection = to > from || segment ? [this.cursor, last] : null;
    const band = this.part("selection");
    band.hidden = !this.selection;
    band.style.left = this.percent(this.cursor);
    band.style.width = this.percent(this.start + last - this.cursor);
    this.describe(from, to, segment);
  }

  selectSegment(segment) {
    this.lane = segment.parentElement;
    this.select(...spanOf(segment), segment);
    this.reveal(...this.selection);
  }

  describe(from, to, segment) {
    const { score, onset } = segment?.dataset ?? {};
    const facts = [
      to > from ? `${from.toFixed(3)}–${to.toFixed(3)} s` : `${from.toFixed(3)} s`,
      to > from && (to - from < 2 ? `${Math.round(1000 * (to - from))} ms` : `${(to - from).toFixed(2)} s`),
      score && `confidence ${score}`,
      onset && `onset ${onset}`,
    ];
    const label = segment?.textContent && !segment.closest(".flags") ? [segment.firstChild.cloneNode(true)] : [];
    this.part("status").replaceChildren(...label, facts.filter(Boolean).join(" · "));
  }

  /** Select the segment of a lane that holds a time, or else the next one. */
  selectIn(lane, time) {
    const segments = [...lane.children];
    this.selectSegment(segments.find((each) => spanOf(each)[1] > time) ?? segments.at(-1));
  }

  stepSegment(by) {
    if (!this.segment) return this.lane && this.selectIn(this.lane, this.cursor);
    this.selectSegment((by > 0 ? this.segment.nextElementSibling : this.segment.previousElementSibling) ?? this.segment);
  }

  stepLane(by) {
    const lane = this.lanes[clamp(this.lanes.indexOf(this.lane) + by, 0, this.lanes.length - 1)];
    if (lane) this.selectIn(lane, (this.selection?.[0] ?? this.cursor) + 1e-4);
  }

  stepCursor(by) {
    const time = clamp(this.cursor + by, this.start, this.end);
    this.select(time, time);
    this.reveal(time, time);
  }

  // Playing

  playBetween(from, to) {
    stop();
    // A point, such as the place of a word that was never said, is heard with what is around it.
    if (to - from < 0.005) [from, to] = [Math.max(from - 0.4, this.start), Math.min(to + 0.4, this.end)];
    if (!this.samples.length) return;
    speakers ??= new AudioContext();
    speakers.resume();
    const buffer = new AudioBuffer({ length: this.samples.length, sampleRate: this.rate });
    buffer.copyToChannel(this.samples, 0);
    const source = new AudioBufferSourceNode(speakers, { buffer });
    source.connect(speakers.destination);
    source.onended = () => playing?.source === source && stop();
    source.start(0, from - this.start, to - from);
    playing = { viewer: this, source };
    this.card.classList.add("playing");

    const began = speakers.currentTime;
    const playhead = this.part("playhead");
    let before = from;
    const follow = () => {
      if (playing?.source !== source) return;
      const time = Math.min(from + speakers.currentTime - began, to);
      playhead.style.left = this.percent(time);
      playhead.hidden = false;
      // The window turns the page as the playhead runs out of it, unless the user has moved away.
      const edge = this.start + (this.window.scrollLeft + this.width + 1) / this.zoom;
      if (before <= edge && edge < time) this.window.scrollLeft = (time - this.start) * this.zoom;
      before = time;
      requestAnimationFrame(follow);
    };
    follow();
  }

  playInSight(from, to) {
    this.reveal(from, from);
    this.playBetween(from, to);
  }

  // The actions of the buttons and the keys

  play() {
    if (playing?.viewer === this) stop();
    else this.playInSight(this.cursor < this.end ? this.cursor : this.start, this.end);
  }

  playSelection() {
    this.playInSight(...(this.selection ?? [this.start, this.end]));
  }

  zoomIn() {
    this.zoomBy(2);
  }

  zoomOut() {
    this.zoomBy(0.5);
  }

  zoomAll() {
    this.zoomTo(0);
  }

  zoomSelection() {
    const [from, to] = this.selection ?? [this.cursor, this.cursor];
    this.zoomTo((this.width * this.seconds) / (1.5 * (to - from) + 0.1), (from + to) / 2, this.width / 2);
  }

  formants() {
    const button = this.card.querySelector("[data-action=formants]");
    if (!button) return;
    this.stretch = this.stretch > 1 ? 1 : this.rate / 10000;
    this.card.style.setProperty("--stretch", this.stretch);
    button.setAttribute("aria-pressed", this.stretch > 1);
  }

  // Input

  listenToButtons() {
    for (const button of this.card.querySelectorAll("[data-action]")) {
      button.onclick = () => {
        this.window.focus({ preventScroll: true });
        this[button.dataset.action]();
      };
    }
  }

  listenToKeys() {
    this.window.onkeydown = (event) => {
      const sideways = (by) => (event.shiftKey ? this.stepCursor(by * CURSOR_STEP) : this.stepSegment(by));
      const action = {
        " ": () => event.repeat || this.play(),
        enter: () => this.playSelection(),
        arrowleft: () => sideways(-1),
        arrowright: () => sideways(1),
        arrowup: () => this.stepLane(-1),
        arrowdown: () => this.stepLane(1),
        home: () => this.stepCursor(-Infinity),
        end: () => this.stepCursor(Infinity),
        "+": () => this.zoomIn(),
        "=": () => this.zoomIn(),
        "-": () => this.zoomOut(),
        0: () => this.zoomAll(),
        z: () => this.zoomSelection(),
        f: () => this.formants(),
      }[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
  }

  listenToPointer() {
    const signal = this.part("signal");
    let pressed = null; // where the mouse went down on the signal
    let dragged = false;
    signal.onpointerdown = (event) => {
      dragged = false;
      if (event.pointerType !== "mouse" || event.button) return; // a finger's drag scrolls
      pressed = event.clientX;
      signal.setPointerCapture(event.pointerId);
    };
    signal.onpointerup = signal.onpointercancel = () => (pressed = null);
    signal.onpointermove = (event) => {
      if (event.pointerType === "mouse") this.point(event);
      if (pressed === null || !(dragged ||= Math.abs(event.clientX - pressed) > 4)) return;
      this.select(...[pressed, event.clientX].map((x) => this.timeAt(x)).sort((a, b) => a - b));
    };
    signal.onpointerleave = () => this.part("pointed").replaceChildren();
    signal.onclick = (event) => {
      if (dragged) return this.playSelection();
      const time = this.timeAt(event.clientX);
      this.select(time, time);
      this.playBetween(time, this.end);
    };
    this.strip.onclick = (event) => {
      const segment = event.target.closest(".segment");
      if (!segment) return;
      this.lane = segment.parentElement;
      this.select(...spanOf(segment), segment);
      this.playBetween(...this.selection);
    };
  }

  /** Show the time and the frequency under the mouse. */
  point({ clientX, clientY }) {
    const box = this.strip.querySelector("img")?.getBoundingClientRect();
    const inside = box && clientY >= this.strip.querySelector(".spectrum").getBoundingClientRect().top;
    const hertz = inside ? ` · ${Math.round((((box.bottom - clientY) / box.height) * this.rate) / 20) * 10} Hz` : "";
    this.part("pointed").textContent = `${this.timeAt(clientX).toFixed(3)} s${hertz}`;
  }

  listenToZoomGestures() {
    const listen = (name, listener) => this.window.addEventListener(name, listener, { passive: false });
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    listen("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY, -30, 30) / 100), event.clientX);
    });
    const spread = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let before = 0;
    listen("touchstart", ({ touches }) => touches.length === 2 && (before = spread(touches)));
    listen("touchmove", (event) => {
      const { touches } = event;
      if (touches.length !== 2 || !before) return;
      if (event.cancelable) event.preventDefault();
      this.zoomBy(spread(touches) / before, (touches[0].clientX + touches[1].clientX) / 2);
      before = spread(touches);
    });
  }
}

const viewers = [...document.querySelectorAll(".viewer")].map((card) => new Viewer(card));

function goTo(viewer) {
  stop();
  viewer.card.scrollIntoView({ block: "center" });
  viewer.window.focus({ preventScroll: true });
  viewer.open();
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") stop();
  const by = { n: 1, p: -1 }[event.key?.toLowerCase()];
  if (!by || !viewers.length || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const current = viewers.findIndex((viewer) => viewer.card.contains(document.activeElement));
  const below = viewers.findIndex((viewer) => viewer.card.getBoundingClientRect().top > 0);
  goTo(viewers[clamp(current < 0 ? below : current + by, 0, viewers.length - 1)]);
});

addEventListener("hashchange", () => {
  const named = viewers.find((viewer) => `#${viewer.card.id}` === location.hash);
  if (named) goTo(named);
});

addEventListener("beforeprint", () => {
  for (const viewer of viewers) if (!viewer.part("printed")) viewer.card.append(...viewer.printedLines());
});

addEventListener("afterprint", () => {
  for (const line of document.querySelectorAll(".printed")) line.remove();
  for (const viewer of viewers) if (viewer.opened) viewer.draw();
});
