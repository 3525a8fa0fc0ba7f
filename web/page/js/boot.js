// The page's first script: sets the theme before anything else has arrived, then starts the Rust module.

import { preference } from "./store/preferences.js";

document.documentElement.dataset.theme = JSON.parse(preference("theme") ?? '"system"');

try {
  const page = await import(new URL("page.js", document.baseURI).href);
  await page.default();
} catch (error) {
  const loading = document.getElementById("loading");
  if (loading) loading.textContent = `gradbook could not load. Check the connection, then reload. (${error})`;
}
