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
  for (const box of document.querySelectorAll(".scrolls, .pst-scrollable-table-container")) {
    watcher.observe(box);
  }

  // A link within the page leaves the theme's drawer open over what it leads to.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a[href]")) target.closest("dialog")?.close();
  });
});
