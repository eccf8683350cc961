// Enter saves a crop in the background and moves on, so that confirming never waits for the server.
const crops = [...document.querySelectorAll("form.crop")];
const more = document.getElementById("more");
let saving = Promise.resolve();
let unsaved = 0;

async function save(form, body) {
  let trouble = "That was not saved: the server cannot be reached, or you are signed out.";
  try {
    const reply = await (await fetch(form.action, { method: "POST", body, headers: { "X-Poll": "1" } })).json();
    trouble = reply.error;
  } catch {}
  form.classList.toggle("saved", !trouble);
  form.classList.toggle("refused", !!trouble);
  form.elements.reading.setAttribute("aria-invalid", !!trouble);
  form.querySelector(".state").textContent = trouble || "Confirmed.";
  const left = crops.filter((own) => !own.matches(".saved"));
  document.getElementById("progress").textContent = trouble || (more ? `${left.length} left on this page.` : "");
  if (--unsaved || !more) return;
  if (!left.length) location.href = more.href;
  else if (form === crops.at(-1) && form.contains(document.activeElement)) {
    // Whatever was refused or passed over gets its turn again.
    left[0].elements.reading.focus();
    left[0].elements.reading.select();
  }
}

for (const [at, form] of crops.entries()) {
  const box = form.elements.reading;
  box.addEventListener("focus", () => {
    box.select();
    form.scrollIntoView({ block: "nearest" });
  });
  // A key that is held down must not accept what nobody has looked at.
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    unsaved++;
    saving = saving.then(() => save(form, body));
    crops[at + 1]?.elements.reading.focus();
  });
}
document.querySelector("[autofocus]")?.select();
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
