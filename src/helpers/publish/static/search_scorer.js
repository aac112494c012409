// Sphinx's own weights, but a chapter comes before the manual, and the Python reference comes last.
var Scorer = {
  objNameMatch: 11, objPartialMatch: 6, objPrio: { 0: 15, 1: 5, 2: -5 }, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
  score: ([page, , , , score]) => score + 1000 * (page.startsWith("notebooks/") - (page === "docs/api")),
};
