// Bundles the pages into the `assets` folders of the crates that embed them.
// With `--check` it fails if a bundle there is not what it would write.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, parse } from "node:path";

import { build } from "esbuild";

const { outputFiles, metafile } = await build({
  entryPoints: { report: "src/report/main.js", console: "src/console/main.js", page: "src/shared/page.css" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  metafile: true,
  write: false,
});

/**
 * The licences of the packages in a bundle, as a comment that goes wherever the page goes.
 * @param {string} name
 * @returns {string}
 */
function licences(name) {
  const inputs = Object.keys(metafile.outputs[`dist/${name}`].inputs);
  const packages = new Set(inputs.flatMap((path) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []));
  // The built form of dagre has graphlib within it.
  if (packages.has("@dagrejs/dagre")) packages.add("@dagrejs/graphlib");
  const texts = [...packages].sort().map((it) => {
    const file = readdirSync(`node_modules/${it}`).find((entry) => /^licen[cs]e/i.test(entry));
    return `/*! ${it}\n\n${readFileSync(`node_modules/${it}/${file}`, "utf8").replaceAll("\r", "").trim()}\n*/\n`;
  });
  return texts.join("");
}

/**
 * The crate that embeds each entry point's bundles.
 * @type {Record<string, string>}
 */
const CRATES = { report: "validate", console: "console", page: "formats" };

for (const bundle of outputFiles) {
  const name = basename(bundle.path);
  const path = `../crates/${CRATES[parse(name).name]}/assets/${name}`;
  const whole = licences(name) + bundle.text;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, whole);
  } else if (readFileSync(path, "utf8") !== whole) {
    throw new Error(`${path} does not match its sources: run \`npm run build\``);
  }
}
