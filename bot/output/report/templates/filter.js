// Without this script the page shows every todo, and no filter.
const form = document.getElementById("filter");
const { words, owner, state, evidence, count } = form.elements;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const groups = [...document.querySelectorAll(".owner")].map((card) => ({
  card,
  todos: [...card.querySelectorAll(".todo")].map((row) => ({
    row,
    text: folded(`${card.querySelector("h3 bdi").textContent} ${row.textContent}`),
  })),
}));

function filter() {
  const wanted = folded(words.value).split(/\s+/);
  const shown = new Set(); // by id, since a shared todo stands under each of its owners
  for (const { card, todos } of groups) {
    const isChosen = !owner.value || owner.value === card.dataset.owner;
    for (const { row, text } of todos) {
      const isInState = row.dataset.states.split(" ").includes(state.value);
      row.hidden = !(isChosen && isInState && wanted.every((word) => text.includes(word)));
      if (!row.hidden) shown.add(row.querySelector("code").textContent);
    }
    card.hidden = todos.every(({ row }) => row.hidden);
  }
  // On paper, this line alone tells how the list was filtered.
  const choices = [form.querySelector(".states :checked").parentNode.textContent, owner.value && owner.selectedOptions[0].text, words.value];
  count.dataset.choices = choices.filter(Boolean).join(" · ");
  count.value = count.dataset.text.replace("{}", shown.size);
  document.getElementById("no-match").hidden = shown.size > 0;
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("submit", (event) => event.preventDefault());
evidence.addEventListener("change", () => {
  for (const row of document.querySelectorAll(".todo")) row.open = evidence.checked;
});
form.hidden = false;
filter();
