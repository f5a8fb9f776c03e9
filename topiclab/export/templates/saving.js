// Saving a Plotly figure as SVG or PNG. The page has our font's rule in the element #font.
const PIXELS_PER_MM = 96 / 25.4, PRINT_DPI = 600, LONGEST_SIDE = 16000;
const LINE_HEIGHT = 16, ROW_NAMES_SHARE = 0.45, EVENT_SHARE = 0.35;
const AROUND_ROWS = 100, BESIDE_AN_ENTRY = 55, TRIAL_HEIGHT = 4000;

// Plotly measures text as it draws, so the font must be there first.
const fontLoaded = () => document.fonts.load("12px topiclab-print");

const drawn = (figure, width, height) =>
  Plotly.toImage(structuredClone(figure), { format: "svg", width, height, imageDataOnly: true });

async function figureSvg(figure, millimetres) {
  await fontLoaded();
  const width = Math.round(millimetres * PIXELS_PER_MM), fitted = structuredClone(figure);
  wrapEvents(fitted, width);
  const height = (figure.layout.height || 450) + wrapRowNames(fitted, width) + (await wrapLegend(fitted, width));
  const text = await drawn(fitted, width, height);
  const font = `<style>${document.getElementById("font").textContent}</style>`;
  return { text: text.replace(/<svg[^>]*>/, (tag) => tag + font), width, height };
}

// Plotly wraps no text: what is too wide is cut off. The text is escaped, so an entity must stay whole.
function wrapped(text, width) {
  const ruler = document.createElement("canvas").getContext("2d"), lines = [""];
  ruler.font = "12px topiclab-print";
  const fits = (part) => ruler.measureText(part.trimEnd().replace(/&#?\w+;/g, "&")).width <= width;
  const words = text.match(/<br>|[\u2e80-\uffef][，。、；：！？）]? *|[^ <\u2e80-\uffef]+ *|./gu) ?? [];
  for (const piece of words.flatMap((word) => (fits(word) ? word : word.match(/&#?\w+;|./gu))))
    if (piece === "<br>") lines.push("");
    else if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  return lines.map((line) => line.trimEnd());
}

// On a screen an event's label is shortened, and shown whole on hovering. Labels take turns among a few rows.
function wrapEvents({ layout }, width) {
  const events = (layout.annotations ?? []).filter((note) => note.name);
  const lines = events.map((event) => wrapped(event.name, EVENT_SHARE * width));
  const most = Math.max(...lines.map((own) => own.length));
  events.forEach((event, place) => {
    Object.assign(event, { text: lines[place].join("<br>"), align: event.xanchor, yshift: event.yshift * most });
  });
}

// Each of these two changes the figure, and returns the height that it then needs more.
function wrapRowNames({ data, layout }, width) {
  if (layout.yaxis?.type !== "category") return 0;
  const names = [...new Set(data.flatMap((trace) => (Array.isArray(trace.y) ? trace.y : [])))];
  const lines = names.map((name) => wrapped(String(name), ROW_NAMES_SHARE * width));
  const most = Math.max(1, ...lines.map((own) => own.length));
  if (most === 1) return 0;
  Object.assign(layout.yaxis, { tickmode: "array", tickvals: names, ticktext: lines.map((own) => own.join("<br>")) });
  return Math.max(0, names.length * (most * LINE_HEIGHT + 4) + AROUND_ROWS - layout.height);
}

async function wrapLegend({ data, layout }, width) {
  if (layout.legend?.orientation !== "h") return 0;
  for (const trace of data) if (trace.name) trace.name = wrapped(trace.name, width - BESIDE_AN_ENTRY).join("<br>");
  // As tall as it needs: on paper it cannot scroll.
  Object.assign(layout.legend, { maxheight: LONGEST_SIDE, tracegroupgap: 0 });
  const trial = new DOMParser().parseFromString(await drawn({ data, layout }, width, TRIAL_HEIGHT), "image/svg+xml");
  const height = Math.ceil(trial.querySelector(".legend .bg")?.getAttribute("height") ?? 0);
  return Math.max(0, height - 2 * LINE_HEIGHT);
}

const svgAddress = (svg) => "data:image/svg+xml;charset=utf-8," + encodeURIComponent(svg.text);

async function pngBlob(svg) {
  const image = new Image();
  image.src = svgAddress(svg);
  await image.decode();
  // Safari reports an image as ready before the font inside it is.
  await new Promise((done) => setTimeout(done, 200));
  const scale = Math.min(PRINT_DPI / 96, LONGEST_SIDE / svg.height), canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(svg.width * scale), Math.round(svg.height * scale)];
  canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise((done) => canvas.toBlob(done));
  const afterHeader = 33;
  return new Blob([png.slice(0, afterHeader), resolutionChunk(scale * 96), png.slice(afterHeader)], { type: png.type });
}

// PNG's pHYs chunk, from which a word processor takes the printed size.
function resolutionChunk(dpi) {
  const chunk = new Uint8Array(21), view = new DataView(chunk.buffer), perMetre = Math.round(dpi / 0.0254);
  view.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  view.setUint32(8, perMetre);
  view.setUint32(12, perMetre);
  chunk[16] = 1;
  let crc = -1;
  for (const byte of chunk.subarray(4, 17)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  view.setInt32(17, ~crc);
  return chunk;
}

async function saveFigure(figure, name, format, millimetres) {
  const svg = await figureSvg(figure, millimetres), link = document.createElement("a");
  link.href = URL.createObjectURL(format === "png" ? await pngBlob(svg) : new Blob([svg.text], { type: "image/svg+xml" }));
  link.download = `${name}.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
