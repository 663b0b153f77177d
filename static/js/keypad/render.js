// Renders the scorepad. Names are inserted as text, and only the server's fragments as HTML.

import { VERBS } from "./hand_model.js";

export const getElement = (id) => document.getElementById(id);

const signatures = new WeakMap();

const formatPoints = (points) => `${points}`.replace("-", "−");
const formatSigned = (points) => (points > 0 ? `+${points}` : formatPoints(points));
const formatPrompt = ({ field, seats }) => (field === "bids" && seats.length === 1 ? "bids" : VERBS[field]);

/** `view` has `activeSlots` for the keys, or a `panel` that replaces them, or `isOver`. */
export function renderPage(view) {
  const { state, hand, activeSlots = [], panel, tool, help, onNext, isOver = false } = view;
  const keypad = getElement("keypad");
  const hadFocus = keypad.contains(document.activeElement);
  const isPlaying = hand?.phase === "tricks";
  document.body.classList.toggle("game-over", isOver);
  for (const id of ["hand", "keypad"]) getElement(id).classList.toggle("theme-felt", isPlaying || isOver);
  getElement("board").classList.toggle("theme-felt", isOver);

  renderScores(state, view.unsaved);
  getElement("ending").hidden = !isOver;
  getElement("terms").hidden = !view.showsTerms;
  setText(getElement("connection"), view.connection);
  setText(getElement("remark"), view.remark);
  getElement("hand").hidden = !hand;
  if (hand) renderHand(hand, activeSlots, view.filledSlot, view.onSeat);

  renderPrompt(activeSlots, view.prompt, state.trickWord);
  // The button replaces the prompt, so that a late tap on it does nothing.
  getElement("prompt").hidden = !!onNext;
  setText(getElement("next"), onNext && (view.isLastHand ? "Continue" : "Next hand"));
  getElement("next").onclick = onNext;
  Object.assign(getElement("help"), { hidden: !help, href: help?.href ?? "", onclick: help?.onClick });
  setText(getElement("help-name"), help?.name);
  setText(getElement("tool"), tool?.label);
  getElement("tool").onclick = tool?.onClick;
  Object.assign(getElement("undo"), { disabled: !view.onUndo, onclick: view.onUndo || null });

  getElement("keys").hidden = !activeSlots.length;
  getElement("panel").hidden = !panel;
  if (panel) renderPanel(state.config, panel);
  if (activeSlots.length && view.onKey) {
    updateChildren(getElement("keys"), activeSlots, "div", (group, slot) => renderKeys(group, view.keyHand, slot, view.onKey));
  }
  keypad.hidden = false;
  // Focus on a hidden or disabled key would return to the top of the page.
  const focused = document.activeElement;
  if (hadFocus && (focused.disabled || focused === document.body || focused.closest("[hidden]"))) {
    requestAnimationFrame(() => keypad.focus());
  }
}

/** Show a dialog. Resolves to the chosen item of `choices`, or to undefined on Cancel. */
export function askChoice(question, choices) {
  const dialog = getElement("question");
  const buttons = choices.map(({ label, name }, value) => createElement("button", { value, className: "primary" }, label ?? name));
  setText(getElement("question-text"), question);
  dialog.querySelector(".row").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(choices[dialog.returnValue])));
}

/** Return the on-screen key for a keyboard `character`. */
export function findKey(character) {
  const label = character.toLowerCase() === "n" ? "Nil" : character;
  if (getElement("keys").hidden || getElement("question").open) return null;
  const group = document.activeElement.closest("#keys > div") ?? getElement("keys");
  return [...group.querySelectorAll("button")].find((key) => key.textContent === label);
}

function renderScores({ html, config }, unsaved) {
  for (const id of ["ending", "notes", "sheet"]) setHtml(getElement(id), html[id]);
  const board = getElement("board");
  board.classList.toggle("unsaved", !!unsaved);
  renderIfChanged(board, [html.board, unsaved?.standings], () => {
    board.innerHTML = html.board;
    unsaved?.standings.forEach(({ score, bags, warning = "" }, side) => {
      const [scoreNode, bagsNode, warningNode] = board.querySelectorAll(`.side-${side} :is(.figures > *, .warning)`);
      scoreNode.textContent = formatPoints(score);
      bagsNode.textContent = `${bags} bag${bags === 1 ? "" : "s"}`;
      setText(warningNode, warning);
    });
  });
  for (const row of getElement("sheet").querySelectorAll("[data-number]")) {
    row.hidden = row.dataset.number >= unsaved?.firstNumber;
  }
  getElement("unsaved").hidden = !unsaved?.lines.length;
  updateChildren(getElement("unsaved"), unsaved?.lines.toReversed() ?? [], "details", (row, { hand, scores }) =>
    renderIfChanged(row, [hand.number, scores], () => {
      const columns = scores.map(({ points, score }, side) =>
        createElement("span", { className: `side-${side}` }, `${formatSigned(points)} `, createName(formatPoints(score), "b")),
      );
      const cells = [createElement("span", {}, hand.number), ...columns, createElement("em", {}, "Not saved yet")];
      row.replaceChildren(createElement("summary", {}, ...cells), ...createItems(config, scores));
    }),
  );
}

function createItems({ sides, seats }, scores) {
  return scores.map(({ points, items }, side) => {
    const sideSeats = sides[side].seats;
    const labels = items.map(([label, itemPoints, playerIndex]) => {
      const owner = playerIndex !== null && sideSeats.length > 1 ? `${seats[sideSeats[playerIndex]].name}’s ` : "";
      return `${owner}${label}:\xa0${formatPoints(itemPoints)}`;
    });
    const total = createElement("b", { className: points < 0 ? "negative" : "" }, formatSigned(points));
    return createElement("p", { className: `items side-${side}` }, createName(sides[side].name), total, createElement("span", {}, labels.join(" · ")));
  });
}

function renderHand(hand, activeSlots, filledSlot, onSeat) {
  const { trickCount, seats, sides, reminder } = hand.config;
  const bidSlots = hand.listSlots("bids");
  const bidTotal = hand.hasBids ? `${hand.sumTricks(bidSlots)} of ${trickCount} bid` : "it bids itself";
  setText(getElement("phase"), { bids: "Bidding", tricks: "Playing" }[hand.phase] ?? "Scored");
  setText(getElement("status"), `Hand ${hand.number} · ${bidTotal} · ${seats[hand.dealer].name} deals`);
  const bidReminder = hand.phase && sides[0].seats.length > 1 && bidSlots.map(({ value }) => hand.getBid(value)?.reminder).find(Boolean);
  setText(getElement("reminder"), bidReminder || (hand.phase === "bids" && reminder));
  updateChildren(getElement("seats"), sides, "div", (group, { seats: sideSeats }, side) => {
    group.className = `side-${side}`;
    if (!group.children.length) group.append(createElement("p"), ...sideSeats.map(() => createElement("button")));
    renderTeamBid(group.firstChild, hand, side);
    sideSeats.forEach((seat, playerIndex) => {
      const button = group.children[playerIndex + 1];
      renderSeat(button, hand, seat);
      button.setAttribute("aria-pressed", !!onSeat && activeSlots.some((slot) => `${slot.seats}` === `${seat}`));
      button.classList.toggle("filled", !!filledSlot?.seats.includes(seat));
      Object.assign(button, { disabled: !onSeat, onclick: () => onSeat(seat) });
    });
  });
}

function renderTeamBid(node, hand, side) {
  const [bids, tricks] = ["bids", "tricks"].map((field) => hand.listSideSlots(field, side).filter(({ value }) => value !== null));
  const suffixes = bids.map(({ value }) => hand.getBid(value)).map((bid) => (bid?.splitsSide ? " + nil" : bid?.isSideBid ? " blind" : ""));
  const parts = ["Bid ", hand.sumTricks(bids), [suffixes.join(""), tricks.length && ` took ${hand.sumTricks(tricks)}`].filter(Boolean).join(",")];
  node.classList.toggle("empty", !bids.length);
  node.hidden = hand.config.sides[side].seats.length === 1;
  renderIfChanged(node, parts, () => node.replaceChildren(parts[0], createElement("b", {}, parts[1]), parts[2]));
}

function renderSeat(button, hand, seat) {
  const { name } = hand.config.seats[seat];
  const isDealer = seat === hand.dealer;
  const [bid, tricks] = ["bids", "tricks"].map((field) => {
    const slot = hand.findSeatSlot(field, seat);
    return slot.seats.length === 1 && slot.value !== null && hand.formatValue(slot);
  });
  const figures = [tricks, bid && bid.replace("Blind ", "Bl. ")].filter(Boolean).join("/") || (hand.findSeatSlot("bids", seat).seats.length > 1 ? "" : "–");
  const description = [isDealer && "deals", bid && `bid ${bid}`, tricks && `took ${tricks}`].filter(Boolean).join(", ");
  button.classList.toggle("dealer", isDealer);
  renderIfChanged(button, [name, description], () =>
    button.replaceChildren(
      createName(hand.config.seats.length > 4 ? name.replace(/^Player (?=\d$)/, "P") : name),
      createElement("b", { ariaHidden: "true", className: figures.length > 3 ? "word" : "" }, figures),
      createElement("span", { className: "visually-hidden" }, description),
    ),
  );
}

function renderPrompt([slot, secondSlot], text = "", trickWord) {
  const node = getElement("prompt");
  const parts = secondSlot ? [`${trickWord}s`, "taken"] : slot ? [slot.name, formatPrompt(slot)] : [text, ""];
  node.className = secondSlot ? "both-sides" : slot ? `active side-${slot.side}` : "";
  renderIfChanged(node, parts, () => node.replaceChildren(createElement("b", {}, parts[0]), ` ${parts[1]}`));
}

function renderKeys(group, hand, slot, onKey) {
  if (!group.children.length) group.append(createName("", "p"), createElement("div"));
  const [heading, grid] = group.children;
  const label = `${slot.name} ${formatPrompt(slot)}`;
  setText(heading, label);
  Object.assign(group, { className: `side-${slot.side}`, role: "group", ariaLabel: label });
  // The grid is sized for the bids, which have the most keys, so that no number moves.
  const keyCount = hand.listKeys(hand.listSlots("bids")[0]).length;
  group.style.setProperty("--columns", Math.min(6, Math.max(3, Math.ceil(keyCount / 4))));
  updateChildren(grid, hand.listKeys(slot), "button", (button, key) => {
    setText(button, key.label);
    button.classList.toggle("dimmed", !!key.violation);
    button.classList.toggle("word", key.label.length > 3);
    Object.assign(button, { disabled: !!key.isDisabled, title: key.violation ?? "", onclick: () => onKey(hand, slot, key) });
  });
}

function renderPanel(config, { heading, text, scores, rows, choices = [], onChoice }) {
  const panel = getElement("panel");
  const labels = choices.map(({ label }) => label);
  const createRow = (cells, index) => createElement("tr", {}, ...cells.map((cell) => createElement(index ? "td" : "th", {}, cell)));
  renderIfChanged(panel, [heading, text, scores?.map(({ items }) => items), rows, labels], () => {
    const children = [
      heading && createElement("h2", {}, heading),
      text && createElement("p", {}, text),
      ...createItems(config, scores ?? []),
      rows && createElement("table", {}, ...rows.map(createRow)),
      labels.length && createElement("div", { className: "row" }, ...labels.map((label) => createElement("button", {}, label))),
    ];
    panel.replaceChildren(...children.filter(Boolean));
  });
  choices.forEach((choice, index) => (panel.lastChild.children[index].onclick = () => onChoice(choice)));
}

function createName(name, tag = "span") {
  return createElement(tag, { className: "side-name" }, name);
}

function createElement(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Reuses existing children, so that a key is not replaced during a tap. */
function updateChildren(parent, items, tag, updateChild) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, index) => updateChild(parent.children[index] ?? parent.appendChild(createElement(tag)), item, index));
}

/** Skips unchanged nodes, so that a poll disturbs neither focus nor a screen reader. */
function renderIfChanged(node, data, renderNode) {
  const signature = typeof data === "string" ? data : JSON.stringify(data);
  if (signatures.get(node) === signature) return;
  signatures.set(node, signature);
  renderNode();
}

function setText(node, text) {
  renderIfChanged(node, text || "", () => Object.assign(node, { textContent: text || "", hidden: !text }));
}

function setHtml(node, html) {
  renderIfChanged(node, html, () => {
    const openIds = [...node.querySelectorAll("details[open]")].map(({ id }) => id);
    node.innerHTML = html;
    for (const id of openIds) getElement(id)?.setAttribute("open", "");
  });
}
