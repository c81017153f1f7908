// Copying, saving and printing, for the run's report and the review page.

const PAPER_WIDTH = 680; // pixels, between the margins of A4 or Letter

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Rows as CSV or, with a tab, as a spreadsheet takes them from the clipboard. */
function delimited(rows, separator) {
  const cell = (value) => {
    let text = String(value ?? "");
    // A spreadsheet would run a label such as =1+1.
    if (/^\s*[=+\-@]./s.test(text) && Number.isNaN(+text)) text = `'${text}`;
    return /["\n\r\t,;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => `${row.map(cell).join(separator)}\n`).join("");
}

function copyButton(text) {
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    button.textContent = await navigator.clipboard.writeText(text()).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return button;
}

function saveButton(label, name, content) {
  const onclick = () => element("a", { href: URL.createObjectURL(new Blob([content()])), download: name }).click();
  return element("button", { type: "button", title: `Save as ${name}`, onclick }, label);
}

/** Give the heading of a table buttons that copy and save the rows which `rows()` returns. */
function addTableTools(title, rows) {
  const name = `${title.firstElementChild.textContent.match(/[\p{L}\p{N}]+/gu)?.join("-").toLowerCase() ?? "table"}.csv`;
  // Excel reads a file as UTF-8 only if it starts with this mark.
  const save = saveButton("CSV", name, () => `\ufeff${delimited(rows(), ",")}`);
  title.append(element("span", { className: "tools" }, copyButton(() => delimited(rows(), "\t")), save));
}

const closedForScreen = [];

addEventListener("beforeprint", () => {
  closedForScreen.push(...document.querySelectorAll("details:not([open])"));
  for (const details of closedForScreen) details.open = true;
  for (const table of document.querySelectorAll("table")) {
    table.style.cssText = "width:min-content;font-size:12px";
    table.style.cssText = `--on-paper:${Math.min(PAPER_WIDTH / table.offsetWidth, 1)}`;
  }
});

addEventListener("afterprint", () => {
  for (const details of closedForScreen.splice(0)) details.open = false;
});
