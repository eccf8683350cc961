// Turns a figure's panels into one picture with a control. Without scripts, and on paper, they sit side by side.
function addSteppers(root) {
  for (const figure of root.querySelectorAll("figure.rounds")) {
    const panels = [...figure.querySelectorAll("svg")];
    const slider = Object.assign(document.createElement("input"), { type: "range", min: 0, max: panels.length - 1 });
    const show = (round) => {
      slider.value = round;
      panels.forEach((panel, at) => panel.classList.toggle("current", at === slider.valueAsNumber));
      slider.setAttribute("aria-valuetext", panels[slider.value].dataset.title);
    };
    const button = (text, move) =>
      Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick: () => show(slider.valueAsNumber + move) });
    slider.setAttribute("aria-label", "Round");
    slider.addEventListener("input", () => show(slider.value));
    const control = Object.assign(document.createElement("div"), { className: "stepper" });
    control.append(button("Back", -1), slider, button("Next round", 1));
    figure.querySelector(".panels").after(control);
    figure.classList.add("stepped");
    show(0);
  }
}
addSteppers(document);
