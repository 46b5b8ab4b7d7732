// Makes the many links of a chart one stop for the Tab key, with the arrow keys moving among them.

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function withArrowKeys(chart) {
  const links = [...chart.querySelectorAll("a[href]")];
  const makeStop = (stop) => links.forEach((link) => link.setAttribute("tabindex", link === stop ? 0 : -1));
  makeStop(links[0]);
  chart.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = links.at((links.indexOf(event.target) + STEPS[event.key]) % links.length);
    makeStop(next);
    next.focus();
  });
  return chart;
}
