document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const box = target.previousElementSibling;
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Selected: now copy them";
  }
});
