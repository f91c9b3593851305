// Works the page in the frame as a user would, and leaves what it saw in the outer document.
const frame = document.querySelector("iframe");
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

frame.addEventListener("load", async () => {
  const page = frame.contentDocument;
  const byId = (id) => page.getElementById(id);
  const press = (key) => page.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const step = () => Number(byId("slider").value);
  const cellsOf = (kind) =>
    [...page.querySelectorAll(`#pieces .${kind}`)].map((piece) => {
      const place = new DOMMatrix(getComputedStyle(piece).transform);
      return [place.f / 100, place.e / 100];
    });
  const heatShows = () => byId("heat").getBoundingClientRect().width > 0;

  const seen = {
    title: byId("title").textContent,
    boldElements: page.querySelectorAll("b").length,
    cases: [...byId("cases").options].map((option) => option.text),
    figures: byId("figures").textContent,
    background: getComputedStyle(page.body).backgroundColor,
    overflows: page.documentElement.scrollWidth > frame.clientWidth,
    requests: frame.contentWindow.performance.getEntriesByType("resource").length,
    steps: [],
    heroes: [],
    heat: [heatShows()],
  };
  const note = () => {
    seen.steps.push(step());
    seen.heroes.push(...cellsOf("hero"));
  };
  note();
  for (const act of [
    () => byId("forward").click(),
    () => press("ArrowRight"),
    () => press("ArrowLeft"),
    () => press("End"),
    () => {
      seen.boxesAtEnd = cellsOf("box");
      byId("slider").value = 3;
      byId("slider").dispatchEvent(new Event("input"));
    },
    () => press("Home"),
  ]) {
    act();
    note();
  }

  press(" ");
  await pause(600);
  byId("play").click();
  seen.played = step();
  await pause(1000);
  seen.paused = step();

  press("h");
  seen.heat.push(heatShows());
  byId("cases").selectedIndex = 1;
  byId("cases").dispatchEvent(new Event("change"));
  seen.second = [byId("title").textContent, byId("slider").max, cellsOf("hero")];
  document.querySelector("pre").textContent = JSON.stringify(seen);
});
