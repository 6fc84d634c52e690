// Shows the frames that Warpglass drew ahead. It knows nothing of kernels or views: a picture is a list of pieces
// of SVG (ui/web/shapes.h), and an animation is a reel of such pictures (ui/web/reel.h).
//
// The markup that it looks for:
//   .slide             one shows at a time; data-name is its address after "#", and data-title its button in <nav>
//   figure[data-reel]  the figures of a slide play together
//   .transport         the slide's buttons and bar
//   .source li         the lines, in the slide or else beside it
//   [data-mark]        a button that goes to that mark, in whichever slide has it
//   .reveal            a button that trades its slide's .asking parts for the .answered ones
//   body > .lesson     a clicker turns the slides; otherwise it steps

const phone = matchMedia("(max-width: 640px)");
const slides = [...document.querySelectorAll(".slide")];
const isLesson = document.querySelector("body > .lesson") !== null;
const { pieces, reels } = await unpack(document.getElementById("pictures").textContent);

let slide = slides.find((each) => !each.hidden);
let animation = null; // the browser's handle for the next frame, while it plays
const shownFrames = new Map(); // by figure
const paintedRuns = new WeakMap(); // by the element that holds a scene

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Pictures

const isShown = (element) => element.closest("[hidden]") === null;
const findShown = (selector, within = slide) => [...within.querySelectorAll(selector)].filter(isShown);
const figures = () => findShown("figure[data-reel]");
const reelOf = (figure) => reels[figure.dataset.reel];
const frameOf = (figure) => shownFrames.get(figure) ?? reelOf(figure).marks[0];
// The figure whose steps and bar stand for the slide; undefined if nothing on it moves.
const leader = () => figures().find((figure) => reelOf(figure).frames.length > 0);

function paint(holder, layouts) {
  const runs = layouts[phone.matches ? 1 : 0];
  if (paintedRuns.get(holder) === runs) return;

  const numbers = runs.split(" ").map(Number);
  let markup = "";
  for (let i = 0; i < numbers.length; i += 2) markup += pieces.slice(numbers[i], numbers[i] + numbers[i + 1]).join("");
  holder.innerHTML = markup;
  paintedRuns.set(holder, runs);
}

// It scrolls the listing alone, so that the picture stays where it is.
function markLine(listing, number) {
  const line = listing.children[number - 1];
  if (line?.classList.contains("current")) return;

  listing.querySelector(".current")?.classList.remove("current");
  if (line === undefined) return;
  line.classList.add("current");
  const top = line.offsetTop - listing.scrollTop;
  if (top < 0 || top + 2 * line.offsetHeight > listing.clientHeight) listing.scrollTop += top - listing.clientHeight / 2;
}

function update() {
  const listings = findShown(".source ol", isLesson ? slide : document);
  figures().forEach((figure, index) => {
    const frame = frameOf(figure);
    const caption = figure.querySelector("figcaption");
    paint(figure.querySelector(".scene"), frame.scenes);
    caption.setAttribute("aria-live", animation === null ? "polite" : "off");
    caption.textContent = frame.caption ?? "";
    if (index < listings.length) markLine(listings[index], frame.line);
  });

  for (const transport of slide.querySelectorAll(".transport")) {
    transport.hidden = leader() === undefined;
    if (transport.hidden) continue;
    paint(transport.querySelector(".scene"), frameOf(leader()).bars);
    transport.querySelector("input").value = frameOf(leader()).at;
    transport.querySelector("[data-action=play]").hidden = animation !== null;
    transport.querySelector("[data-action=pause]").hidden = animation === null;
  }
}

// Playing

function seek(position) {
  for (const figure of figures()) {
    const frame = reelOf(figure).frames.findLast((each) => each.at <= position);
    if (frame !== undefined) shownFrames.set(figure, frame);
  }
  update();
}

function pause() {
  cancelAnimationFrame(animation);
  animation = null;
  update();
}

function play() {
  if (leader() === undefined) return;

  const { frames, seconds } = reelOf(leader());
  const here = frameOf(leader()).at;
  let position = here < frames.at(-1).at ? here : 0;
  let before = performance.now();
  const advance = () => {
    const now = performance.now();
    // A tab that was out of sight goes on from where it was.
    position += Math.min(now - before, 250) / 1000 / seconds;
    before = now;
    animation = position < 1 ? requestAnimationFrame(advance) : null;
    seek(position);
  };
  advance();
}

function step(direction) {
  if (leader() === undefined) return;

  pause();
  const here = frameOf(leader()).at;
  const stops = reelOf(leader()).frames.filter((frame) => frame.stop && (frame.at - here) * direction > 0);
  const stop = stops.at(direction > 0 ? 0 : -1);
  if (stop === undefined) return;
  seek(stop.at);
  shownFrames.set(leader(), stop);
  update();
}

function jump(position) {
  pause();
  seek(position);
}

// Slides

function show(next) {
  if (next === undefined) return;

  slide = next;
  slides.forEach((each, index) => {
    each.hidden = each !== slide;
    document.querySelector("nav").children[index].setAttribute("aria-current", each === slide);
  });
  pause();
}

function reveal(revealed) {
  for (const part of slide.querySelectorAll(".asking")) part.hidden = revealed;
  for (const part of slide.querySelectorAll(".answered")) part.hidden = !revealed;
  pause();
}

// An answer counts as a slide of its own, backwards as well as forwards.
function turn(direction) {
  if (findShown(direction > 0 ? ".asking" : ".answered").length > 0) reveal(direction > 0);
  else show(slides[slides.indexOf(slide) + direction]);
}

function goToMark(number) {
  const figure = [...document.querySelectorAll("figure[data-reel]")].find((each) => number in reelOf(each).marks);
  shownFrames.set(figure, reelOf(figure).marks[number]);
  show(figure.closest(".slide"));
  figure.scrollIntoView({ block: "nearest" });
}

const showAddressed = () => show(slides.find((each) => `#${each.dataset.name}` === location.hash) ?? slide);

// Input

const actions = {
  play,
  pause,
  back: () => step(-1),
  forward: () => step(1),
  previous: () => turn(-1),
  next: () => turn(1),
};

const keys = {
  " ": () => (animation === null ? play() : pause()),
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  PageUp: isLesson ? actions.previous : actions.back,
  PageDown: isLesson ? actions.next : actions.forward,
  Home: () => jump(0),
  End: () => jump(1),
};

addEventListener("keydown", (event) => {
  const action = /^[1-9]$/.test(event.key) ? () => show(slides[event.key - 1]) : keys[event.key];
  if (action === undefined || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// Firefox would otherwise also press the button that was clicked last.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.action) actions[button.dataset.action]();
  else if (button?.dataset.mark) goToMark(button.dataset.mark);
  else if (button?.matches(".reveal")) reveal(true);
});
addEventListener("input", (event) => jump(event.target.valueAsNumber));
addEventListener("hashchange", showAddressed);
phone.addEventListener("change", update);

for (const each of slides) {
  const button = document.querySelector("nav").appendChild(document.createElement("button"));
  button.textContent = each.dataset.title;
  button.addEventListener("click", () => show(each));
}
document.getElementById("waiting").remove();
showAddressed();
