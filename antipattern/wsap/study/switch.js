// The metrics' tables differ in height, so a switch would move the text. This keeps the reader's place.
let chosen = document.querySelector(".switch :checked");
document.querySelector(".switch").addEventListener("change", ({ target }) => {
  chosen.checked = true;
  const landmark = [...document.querySelectorAll("main > :is(h2, details)")].findLast(
    (element) => element.getBoundingClientRect().top < innerHeight / 2,
  );
  const before = landmark?.getBoundingClientRect().top;
  chosen = target;
  chosen.checked = true;
  if (landmark) scrollBy(0, landmark.getBoundingClientRect().top - before);
});
