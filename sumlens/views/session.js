// The browser's half of session.py. It reports what the user types, and keeps the work in this tab's storage.

const STORAGE_KEY = "sumlens";
const TYPED = ["article", "reference", "written", "sentences", "words", "percent", "query"];
const TOP_LINKS = '[data-testid="stTopNavLink"]';
const PAGE_LINKS = `${TOP_LINKS}, [data-testid="stSidebarNavLink"]`;
const UNREAD_FILE = '[class*="st-key-upload-"] [data-testid="stFileChip"]:not([aria-invalid="true"])';
const PHONE_WIDTH = 640; // pixels
const EXPORTS = ".stDownloadButton, .st-key-copy";

// The work as the server last gave it, and the numbered edits that the server has not yet received.
const state = JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? { edits: [], count: 0 };
let send;
let typing = null; // the input that has an edit not yet sent
let destination = null; // the path that the latest link asked for, until Back or Forward is used

export default function ({ data, setStateValue }) {
  send = () => setStateValue("message", { session: state.session, edits: state.edits });
  if (state.session !== data.session) {
    const edits = state.work ? [{ name: "work", value: state.work }, ...state.edits] : [];
    state.edits = edits.map((edit) => ({ ...edit, number: ++state.count }));
    state.session = data.session;
  }
  state.edits = state.edits.filter((edit) => edit.number > data.received);
  state.work = data.work;
  store();
  if (state.edits.length && !typing) send();
}

function store() {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(state));
  } catch {
    sessionStorage.removeItem(STORAGE_KEY); // It is full. A reload must not bring back an older text.
  }
}

function record(input) {
  const name = TYPED.find((key) => input.closest(`.st-key-${key}`));
  if (!name) return;
  if (state.edits.at(-1)?.name === name) state.edits.pop();
  const isLength = input.type === "number";
  if (!isLength || (Number.isSafeInteger(input.valueAsNumber) && input.valueAsNumber > 0 && !input.validity.rangeOverflow)) {
    const value = isLength ? input.valueAsNumber : input.value.toWellFormed();
    state.edits.push({ name, value, number: ++state.count });
  }
  typing = input;
  store();
}

function commit() {
  if (!typing) return;
  record(typing); // The arrow keys change a number without an input event.
  typing = null;
  send();
}

// Streamlit's own widget sends its value a few milliseconds after these events, too late for the Back button.
addEventListener("input", (event) => record(event.target), true);
addEventListener("focusout", commit, true);
addEventListener("popstate", commit, true);
addEventListener("click", (event) => event.target === typing || typing?.blur(), true); // A tap may leave the focus.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.tagName === "INPUT")) commit();
}, true);

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const isCurrent = () => !state.edits.length && document.querySelector('[data-test-script-state="notRunning"]');

async function untilReceived(number) {
  while (state.edits[0]?.number <= number) await pause(10);
}

async function untilCurrent() {
  while (!isCurrent()) await pause(20);
  await pause(100); // The last elements are drawn just after the run ends.
}

// A change of page discards any widget's change that the server has yet to read. So a link waits for an upload
// to be read, sends an empty edit, which goes with every widget's value, and waits until that is received.
addEventListener("click", async (event) => {
  const link = event.target.closest(PAGE_LINKS);
  if (!link || !event.isTrusted || !send || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  // Following a link to the open page could discard a widget's change while the widget still shows it, so the click
  // is ignored. A phone's sidebar is the exception: it covers the widgets, and following the link closes it.
  const isOpen = link.pathname === location.pathname && link.pathname === (destination ?? location.pathname);
  destination = link.pathname;
  if (isOpen && link.matches(TOP_LINKS)) return;
  while (document.querySelector(UNREAD_FILE)) await pause(20);
  state.edits.push({ name: null, number: ++state.count });
  send();
  await untilReceived(state.count);
  [...document.querySelectorAll(PAGE_LINKS)].findLast(({ href }) => href === link.href)?.click();
}, true);
addEventListener("popstate", () => (destination = null));

// A button waits until the typed text has arrived, or the text's own message could interrupt its run and lose the click.
// Copy and Download wait until the page shows the result, too.
addEventListener("click", async (event) => {
  const button = event.composedPath().find((element) => element.tagName === "BUTTON");
  const exports = event.target.closest(EXPORTS);
  const isEarly = exports ? !isCurrent() : event.target.closest(".stButton") && state.edits.length;
  if (!button || !event.isTrusted || !isEarly) return;
  event.stopPropagation();
  await (exports ? untilCurrent() : untilReceived(state.count));
  if (button.isConnected) button.click();
}, true);

// On a small screen the result may lie below the edge, where a press of Summarize would seem to do nothing.
// The page can only scroll as far as it has been drawn, so this follows its growth until the user takes over.
const follower = new ResizeObserver(() => {
  const result = document.querySelector(".st-key-summary");
  if (innerWidth < PHONE_WIDTH || result?.getBoundingClientRect().top > 0.7 * innerHeight) result?.scrollIntoView();
});
addEventListener("click", (event) => {
  if (event.target.closest(".st-key-summarize")) follower.observe(event.target.closest(".stMainBlockContainer"));
});
for (const type of ["pointerdown", "wheel", "keydown", "popstate"]) addEventListener(type, () => follower.disconnect(), true);
