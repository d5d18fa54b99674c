// Saves the charts between the row of downloads before and this one as one picture, laid out as they are on the page.

const ROWS = '[class*="st-key-downloads-"]';
const DRAWINGS = '[data-testid="stVegaLiteChart"] svg.marks, .js-plotly-plot svg.main-svg';
const LABELS = ".sl-panel, .sl-key"; // HTML that names a chart's parts
const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 20; // pixels, which also leave room for a wider font than the page's
const PNG_SCALE = 3;
const LONGEST_SIDE = 16000; // pixels; a browser gives an empty canvas past its limit

export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = async () => {
      const svg = picture(parentElement.host.closest(ROWS));
      if (!svg) return; // The chart is still being drawn.
      const text = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f]/g, "");
      const file = button.value === "svg" ? new Blob([text], { type: "image/svg+xml" }) : await png(text);
      const link = Object.assign(document.createElement("a"), { download: `${data.name}.${button.value}` });
      link.href = URL.createObjectURL(file);
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    };
  }
}

function picture(row) {
  const all = [...document.querySelectorAll(`${ROWS}, ${DRAWINGS}, ${LABELS}`)];
  const before = all.slice(0, all.indexOf(row)).filter((element) => element.getBoundingClientRect().width);
  const parts = before.slice(before.findLastIndex((element) => element.matches(ROWS)) + 1);
  if (!parts.length) return null;
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const [x, y] = ["left", "top"].map((side) => Math.floor(Math.min(...boxes.map((box) => box[side]))) - MARGIN);
  const width = Math.ceil(Math.max(...boxes.map((box) => box.right))) + MARGIN - x;
  const height = Math.ceil(Math.max(...boxes.map((box) => box.bottom))) + MARGIN - y;
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
  const viewBox = [x, y, width, height].join(" ");
  const svg = element("svg", { width, height, viewBox, color, "font-family": fontFamily });
  svg.append(element("rect", { x, y, width, height, fill: backgroundColor }));
  for (const part of parts) svg.append(...(part.matches(LABELS) ? labels(part) : [drawing(part)]));
  return svg;
}

function drawing(part) {
  const { x, y, width, height } = part.getBoundingClientRect();
  const copy = element(part.cloneNode(true), { x, y, width, height, overflow: "visible" });
  copy.removeAttribute("style");
  copy.querySelector(".hoverlayer")?.remove();
  return copy;
}

function* labels(part) {
  for (const swatch of part.querySelectorAll("i")) {
    const { x, y, width, height } = swatch.getBoundingClientRect();
    yield element("rect", { x, y, width, height, fill: getComputedStyle(swatch).backgroundColor });
  }
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const range = new Range();
    range.selectNode(walker.currentNode);
    const [box, ...more] = range.getClientRects();
    if (!box) continue;
    const { fontSize, fontWeight } = getComputedStyle(walker.currentNode.parentElement);
    const place = { x: box.x, y: box.y + 0.75 * box.height, lengthAdjust: "spacingAndGlyphs" };
    const text = element("text", { ...place, fill: "currentColor", "font-size": fontSize, "font-weight": fontWeight });
    if (!more.length) text.setAttribute("textLength", box.width);
    text.textContent = walker.currentNode.data;
    yield text;
  }
}

function element(kind, attributes) {
  const made = typeof kind === "string" ? document.createElementNS(SVG, kind) : kind;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

async function png(text) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text.toWellFormed())}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
