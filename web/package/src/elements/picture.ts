// Shows a `data:` URL. Where the page's Content-Security-Policy refuses those, the picture is drawn without one.

import { sanitise } from "../../../page/js/html.js";
import { add, restoreStyles } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** Once a sound picture has been refused, no more are offered to the browser, which would report each. */
let areDataUrlsRefused = false;

/** The picture has loaded by then. One that is damaged shows its description. */
export async function makePicture(url: string, description: string, width: number | null): Promise<HTMLElement> {
  const image = Object.assign(new Image(), { className: "picture", alt: description }, width && { width });
  const load = () => Object.assign(image, { src: url }).decode();
  if (
    !areDataUrlsRefused &&
    (await load().then(
      () => true,
      () => false,
    ))
  )
    return image;
  const drawn = await (url.startsWith("data:image/svg") ? drawSvg(url) : drawBitmap(url)).catch(() => undefined);
  if (!drawn) return image;
  areDataUrlsRefused = true;
  if (width) drawn.style.width = `${width}px`;
  return Object.assign(drawn, { className: "picture", role: "img", ariaLabel: description });
}

/** `fetch` would be refused too. */
function contentsOf(url: string): Blob {
  const comma = url.indexOf(",");
  const text = decodeURIComponent(url.slice(comma + 1));
  if (!url.slice(0, comma).endsWith(";base64")) return new Blob([text]);
  return new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]);
}

async function drawBitmap(url: string): Promise<HTMLElement> {
  const bitmap = await createImageBitmap(contentsOf(url));
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  return canvas;
}

async function drawSvg(url: string): Promise<HTMLElement> {
  // The sanitiser gives each id this prefix.
  const source = (await contentsOf(url).text()).replaceAll("url(#", "url(#user-content-");
  const svg = sanitise(source).querySelector("svg");
  if (!svg) throw new Error("it is not an SVG");
  for (const image of svg.querySelectorAll("image")) {
    const canvas = await drawBitmap(image.href.baseVal);
    canvas.style.cssText = "display: block; width: 100%; height: 100%";
    const frame = document.createElementNS(SVG, "foreignObject");
    for (const { name, value } of image.attributes) if (!name.endsWith("href")) frame.setAttribute(name, value);
    frame.append(canvas);
    image.replaceWith(frame);
  }
  // A root of its own keeps its ids apart from other figures'.
  const box = document.createElement("span");
  const root = box.attachShadow({ mode: "open" });
  add(root, "div").append(svg);
  restoreStyles(root);
  Object.assign(svg.style, { display: "block", maxWidth: "100%", height: "auto" });
  return box;
}
