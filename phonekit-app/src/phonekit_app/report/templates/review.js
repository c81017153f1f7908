// The table of recordings. Only the rows that are asked for are made, since there may be thousands.

const FIRST_ROWS = 10;
const MORE_ROWS = 200;
const PRINTED_ROWS = 100; // or as many as are listed

const recordings = JSON.parse(document.getElementById("rows").textContent).map(
  ([file, value, seconds, flags, kinds, time, text, corrected, place]) =>
    ({ file, value, seconds, flags, kinds, time, text, corrected, place }),
);
const section = document.getElementById("recordings");
const [search, which, more] = ["input", "select", ".more"].map((name) => section.querySelector(name));
let listed = FIRST_ROWS;

function matching() {
  const folded = (text) => text.normalize().toLowerCase();
  const [sought, kind] = [folded(search.value.trim()), which?.value];
  return recordings.filter(
    ({ file, text, kinds }) =>
      (!sought || folded(`${file} ${text ?? ""}`).includes(sought)) &&
      (!kind || (kind === "*" ? kinds.length : kinds.includes(kind))),
  );
}

function row({ file, value, seconds, flags, kinds, time, text, corrected, place }) {
  const name = element("bdi", {}, place ? element("a", { href: `#place-${place}` }, file) : file);
  const bar = element("span", { className: "bar", style: `--share:${100 * value}%` });
  const tags = kinds.map((kind) => element("span", { className: "tag" }, kind));
  if (corrected) tags.unshift(element("span", { className: "tag done" }, "corrected"));
  const words = text?.length > 80 ? `${text.slice(0, 80)}…` : (text ?? "");
  const suspect = time === null ? [] : [element("bdi", {}, words), " ", element("span", { className: "hint" }, `at ${time.toFixed(2)} s`)];
  const cells = [
    value === null ? [] : [value.toFixed(2), bar],
    [seconds < 60 ? `${seconds.toFixed(1)} s` : `${(seconds / 60).toFixed(1)} min`],
    [flags || ""],
    [...tags, ...suspect],
  ];
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((parts) => element("td", {}, ...parts)));
}

function list() {
  const found = matching();
  const shown = found.slice(0, listed);
  section.querySelector("tbody").replaceChildren(...shown.map(row));
  section.querySelector("output").textContent = `${shown.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  more.hidden = shown.length === found.length;
}

section.querySelector(".filters").oninput = list;
more.onclick = () => {
  listed += MORE_ROWS;
  list();
};
addEventListener("beforeprint", () => {
  listed = Math.max(listed, PRINTED_ROWS);
  list();
});
addTableTools(section.querySelector(".title"), () => [
  ["file", section.querySelector("th:nth-child(2)").textContent, "duration", "flags", "kinds", "time", "suspect"],
  ...matching().map(({ file, value, seconds, flags, kinds, time, text }) => [file, value, seconds, flags, kinds.join(" "), time, text]),
]);
list();
