// A link opens the fold that hides its target, which not every browser does by itself. Paper shows every fold open.
document.addEventListener("click", ({ target }) => {
  const fold = target.hash && document.getElementById(target.hash.slice(1))?.closest("details");
  if (fold) fold.open = true;
});
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
