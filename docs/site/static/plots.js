// Draws what Python has computed. There is no learning in this file.
const SIZE = 300;
const [LEFT, TOP, SIDE] = [46, 8, 246];
const SHAPES = [
  [12, 0],
  [3, 90],
  [4, 45],
  [4, 0],
  [3, 270],
]; // Corners and first angle.

function blank(canvas) {
  canvas.width = canvas.height = 2 * SIZE; // Twice over, to be sharp on any screen.
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  pen.font = `${canvas.clientWidth < 200 ? 18 : 13}px sans-serif`;
  return pen;
}

/** Draw a frame with its labels, and return the function that places a point in it. */
function frame(pen, [[xName, left, right], [yName, low, high]], [xIsDate, yIsDate] = []) {
  // Two digits of the axis's length, however far from zero it lies. A date counts days.
  const text = (value, length, isDate) => {
    if (isDate) {
      const moment = new Date(86_400_000 * value).toISOString();
      return length < 2 ? moment.slice(11, 16) : moment.slice(0, 10);
    }
    const unit = 10 ** (Math.floor(Math.log10(length)) - 1);
    return String(Number((Math.round(value / unit) * unit).toPrecision(12)));
  };
  pen.strokeStyle = "#999";
  pen.strokeRect(LEFT, TOP, SIDE, SIDE);
  pen.fillStyle = "#222";
  const put = (words, x, y, align, width) => {
    pen.textAlign = align;
    pen.fillText(words.length > 36 ? `${words.slice(0, 35)}…` : words, x, y, width);
  };
  put(text(left, right - left, xIsDate), LEFT, TOP + SIDE + 15, "left", 90);
  put(text(right, right - left, xIsDate), LEFT + SIDE, TOP + SIDE + 15, "right", 90);
  if (!yIsDate) {
    put(text(low, high - low), LEFT - 4, TOP + SIDE, "right", LEFT - 6);
    put(text(high, high - low), LEFT - 4, TOP + 10, "right", LEFT - 6);
  }
  put(xName, LEFT + SIDE / 2, TOP + SIDE + 34, "center", SIDE);
  pen.save();
  pen.rotate(-Math.PI / 2);
  put(yName, -TOP - SIDE / 2, 24, "center", SIDE - 36);
  if (yIsDate) {
    put(text(low, high - low, true), -TOP - SIDE, LEFT - 5, "left", 90);
    put(text(high, high - low, true), -TOP, LEFT - 5, "right", 90);
  }
  pen.restore();
  pen.beginPath();
  pen.rect(LEFT, TOP, SIDE, SIDE);
  pen.clip();
  return (x, y) => [
    LEFT + (SIDE * (x - left)) / (right - left),
    TOP + (SIDE * (high - y)) / (high - low),
  ];
}

/** Paint a square grid of [group, strength] onto a canvas, one pixel for each cell. */
export function paint(canvas, cells, colours, most = 1) {
  const n = (canvas.width = canvas.height = Math.sqrt(cells.length));
  const image = new ImageData(n, n);
  cells.forEach(([group, strength], i) => {
    const rgb = parseInt(colours[group % colours.length].slice(1), 16);
    image.data.set([rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255 * most * strength], 4 * i);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function line(pen, points, colour, dashes = []) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

export function marker(pen, [x, y], group, colours, isHeldOut, size = 4) {
  const [corners, start] = SHAPES[group % SHAPES.length];
  const reach = corners > 4 ? size : 1.3 * size;
  pen.beginPath();
  for (let k = 0; k < corners; k++) {
    const angle = ((start + (360 * k) / corners) * Math.PI) / 180;
    pen.lineTo(x + reach * Math.cos(angle), y - reach * Math.sin(angle));
  }
  pen.closePath();
  Object.assign(pen, {
    fillStyle: colours[group % colours.length],
    strokeStyle: isHeldOut ? "#000" : "#fff",
    lineWidth: 1,
  });
  pen.fill();
  pen.stroke();
}

/** Points in a plane, over a map of a model's answers or with a straight border. */
export function plane(canvas, scene, { axes, points, border, dates }, map, cursor) {
  const pen = blank(canvas);
  const at = frame(pen, axes, dates);
  if (map)
    pen.drawImage(
      paint(document.createElement("canvas"), map, scene.colours, 0.4),
      LEFT,
      TOP,
      SIDE,
      SIDE,
    );
  if (border) {
    const [a, b, c] = border;
    const [xs, ys] = axes.map((axis) => axis.slice(1));
    const ends =
      Math.abs(b) > Math.abs(a)
        ? xs.map((x) => [x, -(a * x + c) / b])
        : ys.map((y) => [-(b * y + c) / a, y]);
    line(
      pen,
      ends.map((end) => at(...end)),
      "#222",
      [6, 4],
    );
  }
  points.forEach((point, i) =>
    marker(pen, at(...point), scene.groups[i], scene.colours, scene.heldOut[i]),
  );
  if (cursor) {
    const [x, y] = at(...cursor);
    line(
      pen,
      [
        [x - 9, y],
        [x + 9, y],
      ],
      "#222",
    );
    line(
      pen,
      [
        [x, y - 9],
        [x, y + 9],
      ],
      "#222",
    );
  }
}

/** The loss. One that blows up leaves through the top, so that its start stays in view. */
export function curves(canvas, { loss, epoch, firstLoss = 0, hasBlownUp }) {
  const pen = blank(canvas);
  const highest = Math.min(Math.max(firstLoss, ...loss.flat()), 10 * firstLoss);
  const top = Math.max(0.1, 1.05 * highest, hasBlownUp ? 3 * firstLoss : 0);
  const at = frame(pen, [
    ["epoch", 0, Math.max(epoch + Boolean(hasBlownUp), 10)],
    ["loss", 0, top],
  ]);
  loss.forEach((values, k) => {
    const points = values.map((value, i) => [(epoch * (i + 1)) / values.length, value]);
    if (k === 0) points.unshift([0, firstLoss]);
    if (k === 0 && hasBlownUp) points.push([epoch + 1, Infinity]);
    const shown = points.map(([x, y]) => at(x, Math.min(y, 2 * top)));
    line(pen, shown, ["#0072b2", "#d55e00"][k], [[], [6, 4]][k]);
  });
}

/** Where a click fell, from -1 to 1 across and up the frame. */
export function clicked(event) {
  const scale = SIZE / event.target.clientWidth;
  return [
    (2 * (event.offsetX * scale - LEFT)) / SIDE - 1,
    1 - (2 * (event.offsetY * scale - TOP)) / SIDE,
  ];
}
