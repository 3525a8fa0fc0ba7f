// The notebook page's styles, made fit for a shadow root in somebody else's page.

import base from "../../../page/style/base.css";
import cells from "../../../page/style/cells.css";
import overlays from "../../../page/style/overlays.css";
import prose from "../../../page/style/prose.css";
import own from "./elements.css";

/** `all` keeps out whatever the page around would pass down. It comes first, so that the rest can override it. */
const RESET = ":where(.frame) { all: initial; }";

export const styles = new CSSStyleSheet();

// A `rem` would follow the other page's font size.
styles.replaceSync(
  [RESET, base, overlays, cells, prose, own]
    .join("\n")
    .replaceAll(":root", ".frame")
    .replaceAll(/([\d.]+)rem\b/g, (_, count) => `${16 * count}px`),
);
