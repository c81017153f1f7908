// The buttons of a run's report. They save what is in the page, so they work wherever it is sent.

/** A table's rows, with two more columns for each that has intervals. */
function scoreRows(table) {
  const rows = [...table.rows].map((row) => [...row.cells]);
  const intervals = rows[0].map((_, column) => rows.some((row) => row[column].querySelector("small")));
  return rows.map((row, index) =>
    row.flatMap((cell, column) => {
      const value = cell.firstChild?.textContent.trim();
      if (!intervals[column]) return [value];
      const [low, high] = cell.querySelector("small")?.textContent.slice(1, -1).split(", ") ?? [];
      return index ? [value, low, high] : [value, `${value} low`, `${value} high`];
    }),
  );
}

for (const card of document.querySelectorAll(".phonekit-table")) {
  addTableTools(card.querySelector(".title"), () => scoreRows(card.querySelector("table")));
}

for (const card of document.querySelectorAll(".breakdown")) {
  const line = (item) => [item.firstElementChild.textContent, item.lastElementChild.textContent];
  const head = [card.dataset.unit, card.dataset.measure];
  addTableTools(card.querySelector(".title"), () => [head, ...[...card.querySelectorAll("li")].map(line)]);
  card.querySelector(".more")?.addEventListener("click", () => card.classList.add("all"));
}

for (const tools of document.querySelectorAll("[data-file]")) {
  const { file, label, text } = tools.dataset;
  if (tools.matches(".copied")) tools.append(copyButton(() => text));
  tools.append(saveButton(label, file, () => text));
}

for (const link of document.querySelectorAll("figcaption a[href='#']")) {
  link.href = link.closest("figure").querySelector("img").src;
}
