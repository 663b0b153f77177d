// Write each React component of @letele/playing-cards to PACKAGE_DIRECTORY/cards/NAME.svg.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";

const CAMEL_CASE_ATTRIBUTES = new Set(["viewBox", "preserveAspectRatio", "patternUnits"]);

function formatAttribute([name, value]) {
  const svgName = CAMEL_CASE_ATTRIBUTES.has(name)
    ? name
    : name
        .replace(/^(xlink|xmlns)(?=[A-Z]).+/, (match, prefix) =>
          `${prefix}:${match.slice(prefix.length).toLowerCase()}`)
        .replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return value === undefined ? "" : ` ${svgName}="${value}"`;
}

globalThis._extends = Object.assign;
globalThis.React = {
  createElement(tag, attributes, ...children) {
    const attributeText = Object.entries(attributes ?? {}).map(formatAttribute).join("");
    return `<${tag}${attributeText}>${children.join("")}</${tag}>`;
  },
};

const packageDirectory = process.argv[2];
const source = readFileSync(`${packageDirectory}/dist/index.esm.js`, "utf8");
const encodedSource = Buffer.from(source.replace(/^import .*/gm, "")).toString("base64");
const components = await import(`data:text/javascript;base64,${encodedSource}`);
mkdirSync(`${packageDirectory}/cards`, { recursive: true });
for (const [name, renderCard] of Object.entries(components)) {
  writeFileSync(`${packageDirectory}/cards/${name.toUpperCase()}.svg`, renderCard({}));
}
