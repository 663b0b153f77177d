// Links to the last game: an installed app starts at the home page, which a guest's key does not open.

const lastState = JSON.parse(localStorage.getItem("last-state"));
const resume = document.getElementById("resume");
const gameUrl = lastState && resume.dataset.gameUrl.replace("GAME_ID", lastState.game);

if (gameUrl && !location.pathname.startsWith(gameUrl)) {
  resume.querySelector("a").href = gameUrl;
  resume.hidden = false;
}
