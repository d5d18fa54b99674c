// A tap shows what hovering shows: a chart's tooltip, or an element's title. On a pick, it goes to the pick's place.

const tip = document.body.appendChild(Object.assign(document.createElement("div"), { className: "sl-tip" }));
let touched = false;

function hide() {
  tip.textContent = "";
  document.getElementById("vg-tooltip-element")?.classList.remove("visible");
}

addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"), true);
addEventListener("scroll", () => touched && hide(), true);
addEventListener("click", ({ target, clientX, clientY }) => {
  hide();
  if (target.closest(".stVegaLiteChart")) {
    target.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX, clientY }));
  } else if (touched && target.closest(".stHtml [title]")) {
    tip.textContent = target.closest("[title]").title;
    tip.style.left = `${Math.max(8, Math.min(clientX - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${Math.max(8, clientY - tip.offsetHeight - 20)}px`;
  }
});

// The link's own jump would change the address, which makes Streamlit run the page again.
addEventListener("click", (event) => {
  const pick = getSelection().isCollapsed ? event.target.closest(".sl-main li") : null;
  const link = event.target.closest(".sl-jump") ?? pick?.querySelector(".sl-jump");
  const place = link && document.querySelector(link.hash);
  if (!place) return;
  event.preventDefault();
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
  const show = () => place.scrollIntoView({ block: link.matches(".sl-back") ? "start" : "center" });
  show();
  requestAnimationFrame(() => requestAnimationFrame(show)); // The stretches around it have now been laid out.
}, true);

// A switch's help icon is inside its label, where a tap would flip the switch and show nothing.
for (const type of ["pointerdown", "click"]) {
  addEventListener(type, (event) => {
    const icon = event.target.closest(".stCheckbox .stTooltipIcon button");
    if (!icon) return;
    event.preventDefault();
    event.stopPropagation();
    icon.dispatchEvent(new PointerEvent("pointerover", { bubbles: true, pointerType: "touch" }));
    icon.focus();
  }, true);
}

export default function () {}
