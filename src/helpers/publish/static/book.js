addEventListener("DOMContentLoaded", () => {
  // A chapter that was run by itself has no status page to link to.
  const status = document.querySelector('nav a[href$="status.html"]');
  for (const link of status ? document.querySelectorAll("a.status") : []) link.href = status.href;
  // Say when a table or an equation goes on beyond the edge.
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      target.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
    }
  });
  const boxes = ".scrolls, .pst-scrollable-table-container, .output.text_html:has(table.dataframe)";
  for (const box of document.querySelectorAll(boxes)) watcher.observe(box);

  // A link within the page leaves the theme's drawer open over what it leads to.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a[href]")) target.closest("dialog")?.close();
  });

  // A search result quotes the prose, and not a chapter's code.
  if (typeof Search !== "undefined") {
    const toText = Search.htmlToText;
    Search.htmlToText = (source, anchor) => {
      const page = new DOMParser().parseFromString(source, "text/html");
      for (const code of page.querySelectorAll(".cell_input, details.hide")) code.remove();
      return toText(page.body.innerHTML, anchor);
    };
  }

  // From disk, a browser shows a linked file in place of saving it, and lets no page read it. It
  // does run a script, so each notebook has one beside it that holds the same text.
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href$=".ipynb"]');
    if (link?.protocol !== "file:") return;
    event.preventDefault();
    window.saveNotebook = (text) => Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" })),
      download: link.pathname.split("/").pop(),
    }).click();
    document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
  });
});
