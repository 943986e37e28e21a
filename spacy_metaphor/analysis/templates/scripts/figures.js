"use strict";
// Showing a figure, and saving it with its key and caption as SVG or PNG.
// A figure is { name, plot: (width) => options for Plot, key: [[colour, text]], caption }.

// Okabe and Ito's, which readers with colour blindness can tell apart.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555"];
const INK = "#1f2733";
const FONT = "Helvetica, Arial, sans-serif";
const SAVED_WIDTH = 760;
const MARGIN = 8;
const PNG_SCALE = 3;

const plot = (figure, width) =>
  Plot.plot({
    width,
    style: { fontFamily: FONT, fontSize: "12px", color: INK },
    ...figure.plot(width),
  });
const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12px ${FONT}`;
const widest = (labels) => d3.max(labels, (label) => ruler.measureText(label).width) ?? 0;

// What every caption says: which metaphors are counted, and how many were checked.
const captionOf = (what, ...more) =>
  sentences(
    `${what}.`,
    view.selection && `Only metaphors ${view.selection}.`,
    ...more,
    view.checking,
  );

function showFigure(section, figure) {
  const node = find("figure", section);
  const key = (figure.key ?? []).map(([colour, text]) =>
    element("li", element("span", { style: `background: ${colour}` }), text),
  );
  const drawing = plot(figure, node.clientWidth || SAVED_WIDTH);
  drawing.setAttribute("role", "img");
  drawing.setAttribute("aria-label", figure.caption);
  fill(node, element("ul.key", key), drawing, element("figcaption", figure.caption));
  offerFigure(section, figure);
}

function offerFigure(section, figure) {
  const save = (label, make) => {
    const onclick = async () =>
      download(`${figure.name}.${label.toLowerCase()}`, await make(figure));
    return element("button", { onclick, "aria-label": `Save the figure as ${label}` }, label);
  };
  fill(find(".saving", section), save("SVG", asSvg), save("PNG", asPng));
}

function wrapped(text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widest([longer]) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

function compose(figure) {
  const drawing = plot(figure, SAVED_WIDTH);
  const width = Math.max(SAVED_WIDTH, Number(drawing.getAttribute("width"))) + MARGIN;
  const svg = d3.create("svg").attr("font-family", FONT).attr("font-size", 12).attr("fill", INK);
  svg.append("rect").attr("width", "100%").attr("height", "100%").attr("fill", "white");
  let y = 6;
  const write = (text, x) => {
    for (const line of wrapped(text, width - x - 12))
      svg
        .append("text")
        .attr("x", x)
        .attr("y", (y += 17))
        .text(line);
  };
  for (const [colour, text] of figure.key ?? []) {
    svg
      .append("circle")
      .attr("cx", 17)
      .attr("cy", y + 13)
      .attr("r", 5)
      .attr("fill", colour);
    write(text, 28);
  }
  svg
    .append("g")
    .attr("transform", `translate(${MARGIN}, ${y + 8})`)
    .append(() => drawing);
  y += Number(drawing.getAttribute("height")) + 8;
  write(figure.caption, 12);
  const height = Math.ceil(y + 12);
  svg.attr("width", width).attr("height", height).attr("viewBox", [0, 0, width, height].join(" "));
  // XML has no way to write most control characters.
  return new XMLSerializer()
    .serializeToString(svg.node())
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, "");
}

const asSvg = (figure) => new Blob([compose(figure)], { type: "image/svg+xml" });

async function asPng(figure) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(compose(figure))}`;
  await image.decode();
  const canvas = element("canvas", {
    width: PNG_SCALE * image.width,
    height: PNG_SCALE * image.height,
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
