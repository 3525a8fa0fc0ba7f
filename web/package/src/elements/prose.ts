// Puts a notebook's Markdown and HTML in an element: sanitised, and with its links led to where the notebook is.

import { type CellModel, anchor, toUnsanitisedHtml } from "gradbook:model";
import { decorate, sanitise } from "../../../page/js/html.js";
import { restoreStyles } from "./dom.js";
import { makePicture } from "./picture.js";

export interface Origin {
  /** What relative links start from. */
  base: string;
  /** Holds the attachments. */
  cell: CellModel;
}

export function showMarkdown(element: HTMLElement, source: string, origin: Origin): void {
  showHtml(element, toUnsanitisedHtml(source), origin);
}

export function showHtml(element: HTMLElement, html: string, { base, cell }: Origin): void {
  const clean = sanitise(html);
  for (const link of clean.querySelectorAll("a[href]")) leadLink(link, base);
  for (const picture of clean.querySelectorAll<HTMLImageElement>("img[src]")) leadPicture(picture, base, cell);
  element.replaceChildren(clean);
  restoreStyles(element);
  decorate(element);
}

function leadLink(link: Element, base: string): void {
  const reference = link.getAttribute("href") ?? "";
  if (reference.startsWith("#")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const headings = (link.getRootNode() as ShadowRoot).querySelectorAll("h1, h2, h3, h4, h5, h6");
      [...headings].find((heading) => anchor(heading.textContent) === anchor(decoded(reference)))?.scrollIntoView();
    });
  } else if (URL.canParse(reference, base)) {
    // Following a link in this tab would end the kernel.
    const attributes = { href: new URL(reference, base).href, target: "_blank", rel: "noopener noreferrer" };
    for (const [name, value] of Object.entries(attributes)) link.setAttribute(name, value);
  }
}

function leadPicture(picture: HTMLImageElement, base: string, cell: CellModel): void {
  const reference = picture.getAttribute("src") ?? "";
  const name = reference.match(/^attachment:(.*)/)?.[1];
  const url = name === undefined ? reference : (cell.attachment(decoded(name)) ?? cell.attachment(name));
  picture.removeAttribute("src");
  if (url?.startsWith("data:")) {
    const width = Number(picture.getAttribute("width")) || null;
    void makePicture(url, picture.alt, width).then((made) => picture.replaceWith(made));
  } else if (url && URL.canParse(url, base)) {
    Object.assign(picture, { referrerPolicy: "no-referrer", src: new URL(url, base).href });
  }
}

/** Leaves text with a stray `%` as it is. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
