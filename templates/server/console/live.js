// Keeps the parts marked data-live up to date, but leaves alone one that the reader is using.
async function refresh() {
  const note = document.getElementById("live");
  try {
    if (document.hidden) return;
    const response = await fetch(location.href, { headers: { "X-Poll": "1" } });
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const old of document.querySelectorAll("[data-live]")) {
      const isInUse = old.contains(document.activeElement) || old.querySelector("details[open]");
      if (!isInUse) old.replaceWith(page.getElementById(old.id));
    }
    note.textContent = "";
  } catch {
    note.textContent ||= "These figures are out of date: the server cannot be reached, or you are signed out.";
  } finally {
    setTimeout(refresh, 3000);
  }
}
setTimeout(refresh, 3000);
