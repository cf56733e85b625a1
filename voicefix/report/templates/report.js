// The list of changed turns. A corpus's words only ever become text nodes.
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const outcomeOf = (change) => (change.gain > 0 ? "fixed" : "broken");
const wordsOf = (aligned) => aligned.map(([, word]) => word).filter(Boolean).join(" ");
const changes = JSON.parse(byId("data").textContent).map((own) => ({
  ...own,
  searched: [own.id, own.meant, wordsOf(own.before), wordsOf(own.after), own.reason].join("\n").toLowerCase(),
}));
let shown = PAGE;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function marked(aligned) {
  const show = ([meant, word]) => (meant === word ? word : word ? element("mark", word) : element("del", meant));
  return aligned.flatMap((pair) => [show(pair), " "]);
}

function row(change) {
  const outcome = element("div", `${outcomeOf(change)} by ${change.task}`);
  outcome.className = outcomeOf(change);
  const line = (label, words) => element("div", element("small", label), " ", ...words);
  const words = [line("meant", [change.meant]), line("before", marked(change.before)), line("after", marked(change.after))];
  const turn = element("td", outcome, element("small", change.id));
  return element("tr", turn, element("td", ...words), element("td", change.reason));
}

function render() {
  const [task, outcome] = [byId("task").value, byId("outcome").value];
  const wanted = byId("search").value.trim().toLowerCase();
  const found = changes.filter(
    (own) => (!task || own.task === task) && (!outcome || outcomeOf(own) === outcome) && own.searched.includes(wanted),
  );
  byId("changes").tBodies[0].replaceChildren(...found.slice(0, shown).map(row));
  byId("count").textContent = `${found.length} of ${changes.length}`;
  byId("more").hidden = found.length <= shown;
}

for (const id of ["search", "task", "outcome"]) {
  byId(id).addEventListener("input", () => {
    shown = PAGE;
    render();
  });
}
byId("more").addEventListener("click", () => {
  shown *= 2;
  render();
});
render();
