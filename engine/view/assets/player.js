// The page's controls. Users' text is only ever set as text.
const films = [...document.querySelectorAll(".film")].map((data) => JSON.parse(data.textContent));
let board;
let timer;

const lastStep = () => board.film.frames.length - 1;
const nameOf = (film) => `Case ${film.case}${film.title ? `: ${film.title}` : ""}`;

function showStep(wanted) {
  const step = Math.max(0, Math.min(wanted, lastStep()));
  const { frames, letters } = board.film;
  const [move, cost, description] = frames[step];
  board.show(step);
  byId("slider").value = step;
  byId("caption").textContent = [`Step ${step} of ${lastStep()}`, `cost ${cost}`, description]
    .filter(Boolean)
    .join(" · ");
  const gap = letters ? "" : " ";
  byId("behind").textContent = frames.slice(1, step).map(([name]) => name + gap).join("");
  byId("now").textContent = move;
  byId("ahead").textContent = frames.slice(step + 1).map(([name]) => gap + name).join("");
  byId("moves").scrollTop = byId("now").offsetTop - byId("moves").clientHeight / 2;
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  byId("play").classList.remove("playing");
}

function play() {
  pause();
  const pace = 1000 / byId("speed").value;
  byId("board").style.setProperty("--pace", `${Math.min(pace, 200)}ms`);
  if (board.step === lastStep()) showStep(0);
  timer = setInterval(() => (board.step < lastStep() ? showStep(board.step + 1) : pause()), pace);
  byId("play").classList.add("playing");
}

function goTo(step) {
  pause();
  showStep(step);
}

function showFigures(film) {
  const figures = {
    Size: `${film.rows} × ${film.cols}`,
    Cost: film.steps > lastStep() ? undefined : film.frames.at(-1)[1],
    Steps: film.steps,
    "Steps shown": film.steps > lastStep() ? lastStep() : undefined,
    Strategy: film.strategy,
    Expanded: film.expanded,
    Generated: film.generated,
  };
  byId("figures").replaceChildren();
  for (const [name, value] of Object.entries(figures)) {
    if (value === undefined) continue;
    byId("figures").appendChild(document.createElement("dt")).textContent = name;
    byId("figures").appendChild(document.createElement("dd")).textContent = value.toLocaleString("en");
  }
}

function showFilm(index) {
  const film = films[index];
  if (!film) return;
  pause();
  board = new Board(film);
  document.title = `${film.game}: ${film.title || `case ${film.case}`}`;
  byId("title").textContent = film.title || `${film.game}, case ${film.case}`;
  byId("verdict").textContent = film.title ? `${film.game}: ${film.verdict}` : film.verdict;
  byId("cases").selectedIndex = index;
  byId("moves").classList.toggle("letters", Boolean(film.letters));
  byId("slider").max = lastStep();
  byId("show-trail").disabled = board.heroes[0] === undefined;
  byId("show-heat").disabled = !film.heat;
  byId("heat-caption").textContent = film.heatCaption ?? "";
  showFigures(film);
  showStep(0);
}

function showLayers() {
  byId("heat").style.display = byId("show-heat").checked ? "" : "none";
  byId("trail").style.display = byId("show-trail").checked ? "" : "none";
}

const actions = {
  first: () => goTo(0),
  back: () => goTo(board.step - 1),
  play: () => (timer ? pause() : play()),
  forward: () => goTo(board.step + 1),
  last: () => goTo(lastStep()),
};

const keys = {
  " ": actions.play,
  arrowleft: actions.back,
  arrowright: actions.forward,
  home: actions.first,
  end: actions.last,
  n: () => showFilm(byId("cases").selectedIndex + 1),
  p: () => showFilm(byId("cases").selectedIndex - 1),
  h: () => byId("show-heat").click(),
  t: () => byId("show-trail").click(),
};

function onKey(event) {
  const action = keys[event.key.toLowerCase()];
  const isForControl = event.key === " " && event.target.matches("button, select, [type=checkbox]");
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", onKey);
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("speed").addEventListener("change", () => timer && play());
byId("cases").addEventListener("change", (event) => showFilm(event.target.selectedIndex));
byId("show-heat").addEventListener("change", showLayers);
byId("show-trail").addEventListener("change", showLayers);

refill(byId("cases"), films.map((film) => new Option(nameOf(film))));
byId("cases").hidden = films.length < 2;
showLayers();
showFilm(0);
if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
