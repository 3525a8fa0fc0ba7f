// Makes elements. Text is only ever given as text.

export function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export const addButton = (parent: ParentNode, label: string, className: string, act: () => unknown) =>
  add(parent, "button", { type: "button", textContent: label, className, onclick: () => void act() });

/** A page's Content-Security-Policy may disable `style` attributes, but not styles that a script sets. */
export function restoreStyles(parent: ParentNode): void {
  for (const part of parent.querySelectorAll<HTMLElement>("[style]")) {
    part.style.cssText = part.getAttribute("style") ?? "";
  }
}
