// The only way by which a notebook's HTML reaches the page.

import DOMPurify from "dompurify";
import { highlight } from "./editor/highlighting.js";

/** Other classes are dropped, so that a notebook cannot pass for a part of the page. */
const KEPT_CLASSES = /^(math math-(inline|display)|language-(python3?|py|ipython3?))$/;

DOMPurify.addHook("uponSanitizeAttribute", (_, attribute) => {
  if (attribute.attrName === "class") attribute.keepAttr = KEPT_CLASSES.test(attribute.attrValue);
});

/**
 * Gives nodes that belong to no page yet, so their pictures have not been requested.
 *
 * @param {string} html
 */
export const sanitise = (html) =>
  DOMPurify.sanitize(html, {
    RETURN_DOM_FRAGMENT: true,
    USE_PROFILES: { html: true, svg: true, mathMl: true },
    // A style sheet would restyle the page, and a control could be mistaken for one of its own.
    FORBID_TAGS: ["style", "form", "input", "button", "select", "textarea", "dialog", "map", "area", "template"],
    FORBID_ATTR: ["srcset", "tabindex", "role", "popover", "for", "autoplay", "download"],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    SANITIZE_NAMED_PROPS: true,
    ALLOWED_URI_REGEXP: /^(?:(?:https?|mailto|attachment):|[^:]*(?:[/?#]|$))/i,
  }) ?? new DocumentFragment();

/** Colours code and typesets mathematics. KaTeX is fetched when it is first needed. @param {Element} element */
export function decorate(element) {
  element.querySelectorAll("code[class^=language-]").forEach(highlight);
  const formulas = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll(".math"));
  if (formulas.length === 0) return;
  // If KaTeX cannot be fetched, the TeX stays as it was written.
  import("./math.js").then(({ typeset }) => formulas.forEach(typeset), console.warn);
}
