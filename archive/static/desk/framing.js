// Show a portrait as it will be turned and cropped, and let a drag across it set the crop.
"use strict";

(() => {
  const box = document.querySelector(".framing");
  const canvas = box.querySelector("canvas");
  const inputs = box.closest("form").elements;
  const edges = ["left", "top", "right", "bottom"].map((edge) => inputs[`crop_${edge}`]);
  let picture, from;

  function draw() {
    canvas.hidden = !picture;
    if (!picture) return;
    const turn = Number(inputs.turn.value);
    const scale = 400 / Math.max(picture.width, picture.height);
    const [width, height] = [picture.width * scale, picture.height * scale];
    [canvas.width, canvas.height] = turn % 2 ? [height, width] : [width, height];
    const pen = canvas.getContext("2d");
    pen.translate(canvas.width / 2, canvas.height / 2);
    pen.rotate((turn * Math.PI) / 2);
    pen.drawImage(picture, -width / 2, -height / 2, width, height);
    pen.resetTransform();
    const [left, top, right, bottom] = edges.map((input) => input.value / 100);
    const { width: w, height: h } = canvas;
    pen.rect(0, 0, w, h);
    pen.rect(left * w, top * h, Math.max(0, 1 - left - right) * w, Math.max(0, 1 - top - bottom) * h);
    pen.fillStyle = "rgb(0 0 0 / 65%)";
    pen.fill("evenodd");
  }

  async function load(source) {
    picture = await createImageBitmap(source).catch(() => null);
    box.querySelector(".unseen").hidden = Boolean(picture);
    draw();
  }

  function point(event) {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const percent = (part) => Math.round(Math.min(1, Math.max(0, part)) * 100);
    return [percent((event.clientX - x) / width), percent((event.clientY - y) / height)];
  }

  canvas.addEventListener("pointerdown", (event) => {
    from = point(event);
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [[x0, y0], [x1, y1]] = [from, point(event)];
    const cuts = [Math.min(x0, x1), Math.min(y0, y1), 100 - Math.max(x0, x1), 100 - Math.max(y0, y1)];
    edges.forEach((input, place) => (input.value = cuts[place]));
    draw();
  });
  // A crop is measured on the turned picture, so it begins again with each turn and each new file.
  const uncrop = () => edges.forEach((input) => (input.value = 0));
  inputs.turn.addEventListener("input", uncrop);
  box.addEventListener("input", draw);
  inputs.picture?.addEventListener("change", ({ target }) => {
    uncrop();
    inputs.turn.value = 0;
    if (target.files[0]) load(target.files[0]);
  });
  const given = box.querySelector("img");
  given?.decode().then(() => ((given.hidden = true), load(given)));
})();
